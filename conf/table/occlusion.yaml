_network: &network {task: verification, metric: accuracy, method: occlusion_cnn, source: lfw_train}
_published: &published
  paper: occlusion
  source: any
  unlike: "far larger networks and training sets, and the paper trains on LFW's test people"
_ours: &ours {label: Occlusion network, method.form: small}
_lfw: &lfw {label: LFW, target: lfw_test}
# YouTube Faces draws its people from LFW.
_ytf: &ytf {label: YTF, target: ytf, shared_people: drop}
_cacd: &cacd {label: CACD-VS, target: cacd}
_columns: &columns
  - {label: accuracy}
  - {label: standard error, metric: accuracy_se}
  - {label: AUC, metric: auc}
  - {label: EER, metric: eer}
_on_both: &on_both
  - {label: L2-softmax, quoted: true}
  - {label: FaceNet, quoted: true}
  - {label: VGG-Face, quoted: true}
  - {label: DeepFace, quoted: true}
  - {label: Range loss, quoted: true}
  - {label: DeepVisage, quoted: true}
_lambdas: &lambdas [{sweep: method.lam, values: [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0]}]

occlusion_table2:
  title: "Occlusion Table 2: LFW verification, %"
  caption: "The small network, trained on 5,729 pictures of other people, and tested on folds 9 and 10 only."
  trains: true
  common: {<<: [*network, *lfw], published: {<<: *published, table: 2}}
  rows: [*ours, {label: DeepID3, quoted: true}, {label: Baidu, quoted: true}, *on_both]
  columns: *columns
occlusion_table3:
  title: "Occlusion Table 3: YouTube Faces verification, %"
  caption: "The small network, trained on the LFW people who are not in YouTube Faces."
  trains: true
  common: {<<: [*network, *ytf], published: {<<: *published, table: 3}}
  rows: [*ours, *on_both]
  columns: *columns
occlusion_table4:
  title: "Occlusion Table 4: CACD-VS verification, %"
  caption: "The small network, trained on LFW. CACD-VS names nobody, so shared people cannot be ruled out."
  trains: true
  common: {<<: [*network, *cacd], published: {<<: *published, table: 4}}
  rows:
    - *ours
    - {label: High-dimensional LBP, quoted: true}
    - {label: Hidden factor analysis, quoted: true}
    - {label: LF-CNN, quoted: true}
    - {label: Centre loss, quoted: true}
    - {label: Marginal loss, quoted: true}
  columns: *columns
occlusion_figure3:
  title: "Occlusion Figure 3: the weight of the mutual information"
  caption: "The quick network, one random start each. Choose lambda on fold 8, never on the test rows."
  trains: true
  figure: lines
  y_label: Accuracy %
  common: *network
  rows:
    - *lfw
    - {label: LFW fold 8, target: lfw_test, metric: threshold_fold_accuracy}
    - *ytf
    - *cacd
  columns: *lambdas
occlusion_open_occluders:
  title: "The occlusion network under synthetic occlusion: LFW folds 9 and 10, accuracy %"
  caption: >-
    The second picture of each pair is occluded, with the kinds of occluder that the network was trained on, so this
    says nothing of real occlusion. One random start each.
  trains: true
  common: {<<: [*network, *lfw]}
  rows:
    - {label: Pixel floor, method: cosine, method.centre: true, preprocess.photometric: none}
    - {label: quick}
    - {label: "quick, scored by X", method.embedding: trunk}
    - {label: "quick, lambda 0", method.lam: 0.0}
    - {label: "quick, trained without occlusion", method.occlude: false}
    - {label: small, method.form: small}
    - {label: "small, scored by X", method.form: small, method.embedding: trunk}
  columns: [{sweep: preprocess.occlusion, values: [none, glasses, mask, block]}]
