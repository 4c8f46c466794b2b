export const BLOCK = "2o$2o!";
export const DIEHARD = "6bo$2o$bo3b3o!";
export const GLIDER = "bo$2bo$3o!";
export const R_PENTOMINO = "b2o$2o$bo!";
export const REPLICATOR = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!";
export const GOSPER_GUN =
  "x = 36, y = 9, rule = B3/S23\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$" +
  "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
