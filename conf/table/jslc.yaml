_rows: &rows
  - {label: PCA, method: pca, method.drop: 0, method.energy: 1.0, method.components: 500}
  - {label: LDA, method: lda}
  - {label: LLC, method: llc}
  - {label: LMNN, method: lmnn}
  - {label: PRDC, method: prdc}
  - {label: NCA, method: nca}
  - {label: RDML-CCPVL, method: rdml_ccpvl}
  - &jslc {label: JSLC (repaired), method: jslc}
  - {label: JSLC without its graph, method: jslc, method.l3: 0.0}
_ranks: &ranks
  - {label: rank 1, metric: rank1}
  - {label: rank 5, metric: rank5}
  - {label: rank 10, metric: rank10}
  - {label: rank 15, metric: rank15}
_dfw: &dfw {source: none, target: dfw, folds: 5}
_lfw: &lfw {source: none, target: lfw, folds: 5}
_on_dfw: &on_dfw
  caption: >-
    Five folds by person, with 40 people in each gallery: chance is 2.5, 12.5, 25 and 37.5%. No published figure is
    known to us. PCA and LDA are our reference rows.
  rows: *rows
  columns: *ranks
_on_lfw: &on_lfw
  caption: >-
    Five folds by person, with 31 or 32 people in each gallery: chance is 3.2, 16, 32 and 47%. LFW is not a test of
    make-up or disguise, and nothing open stands in for DFW. PCA and LDA are our reference rows.
  rows: *rows
  columns: *ranks
_weights: &weights [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0]

jslc_table1:
  <<: *on_dfw
  title: "JSLC Table 1: HOG on DFW, matching rate %"
  common: {<<: *dfw, features: hog}
jslc_table2:
  <<: *on_dfw
  title: "JSLC Table 2: LBP on DFW, matching rate %"
  common: {<<: *dfw, features: lbp}
jslc_table3:
  <<: *on_dfw
  title: "JSLC Table 3: TPLBP on DFW, matching rate %"
  common: {<<: *dfw, features: tplbp}

jslc_open_table1:
  <<: *on_lfw
  title: "JSLC Table 1, open version: HOG on LFW, matching rate %"
  common: {<<: *lfw, features: hog}
jslc_open_table2:
  <<: *on_lfw
  title: "JSLC Table 2, open version: LBP on LFW, matching rate %"
  common: {<<: *lfw, features: lbp}
jslc_open_table3:
  <<: *on_lfw
  title: "JSLC Table 3, open version: TPLBP on LFW, matching rate %"
  common: {<<: *lfw, features: tplbp}

jslc_figure3: &figure3
  title: "JSLC Figure 3: the subspace's size, HOG on DFW"
  figure: lines
  common: {<<: *dfw, features: hog}
  rows: [*jslc]
  columns: [{sweep: method.p, values: [100, 200, 300, 400, 450]}]
jslc_open_figure3:
  <<: *figure3
  title: "JSLC Figure 3, open version: the subspace's size, HOG on LFW"
  common: {<<: *lfw, features: hog}
jslc_figure4: &figure4
  title: "JSLC Figure 4: the number of atoms, HOG on DFW"
  figure: lines
  common: {<<: *dfw, features: hog}
  rows: [*jslc]
  columns: [{sweep: method.atoms, values: [200, 300, 400, 500, 600]}]
jslc_open_figure4:
  <<: *figure4
  title: "JSLC Figure 4, open version: the number of atoms, HOG on LFW"
  common: {<<: *lfw, features: hog}
jslc_figure5: &figure5
  title: "JSLC Figure 5: the four weights, LBP on DFW"
  figure: lines
  common: {<<: *dfw, features: lbp}
  rows: [*jslc]
  blocks:
    - {label: l1, columns: [{sweep: method.l1, values: *weights}]}
    - {label: l2, columns: [{sweep: method.l2, values: *weights}]}
    - {label: l3, columns: [{sweep: method.l3, values: *weights}]}
    - {label: l4, columns: [{sweep: method.l4, values: *weights}]}
jslc_open_figure5:
  <<: *figure5
  title: "JSLC Figure 5, open version: the four weights, LBP on LFW"
  common: {<<: *lfw, features: lbp}
