// The score is a sum of piecewise linear terms.
WITH identical, features, reduce(sum = model.<<measure>>_bias, feature IN keys(features) |
  reduce(part = sum, at IN range(0, size(model['<<measure>>_' + feature + '_slopes']) - 1) |
    part + model['<<measure>>_' + feature + '_slopes'][at] * [knots IN [model['<<measure>>_' + feature + '_knots']] |
      CASE WHEN features[feature] < knots[at] THEN 0 WHEN features[feature] > knots[at + 1] THEN knots[at + 1] - knots[at]
        ELSE features[feature] - knots[at] END][0])) AS sum
RETURN max(CASE WHEN identical OR sum > 1 THEN 1.0 WHEN sum < 0 THEN 0.0 ELSE sum END) AS score
