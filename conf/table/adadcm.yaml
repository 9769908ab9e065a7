_no_source: &no_source
  label: no source
  source: none
  rows: &no_source_rows
    - {label: CLPM, method: clpm}
    - {label: CMFA, method: cmfa}
    - {label: SDA, method: sda}
    - {label: C-RSDA, method: c_rsda}
    - {label: VGGFace, method: cosine, method.cross_resolution: true, features: vggface}
    - {label: ResNet, method: cosine, method.cross_resolution: true, features: resnet50}
_open_no_source: &open_no_source
  <<: *no_source
  rows: [*no_source_rows, {label: "ResNet, gallery shrunk too", method: cosine, features: resnet50}]
_source_rows: &source_rows
  - {label: SDA_st_DA_2, method: sda_da_2}
  - {label: SDA_st_BL_2, method: sda_bl_2}
  - &dca {label: DCA, method: dca}
  - &mrdl {label: MRDL, method: mrdl}
  - &e_sda {label: E-SDA, method: e_sda}
  - &adasda {label: AdaSDA, method: adasda}
_family: &family
  - {label: CLPM_DA_2, method: clpm_da_2}
  - {label: CLPM_DA_1, method: clpm_da_1}
  - {label: CLPM_BL_2, method: clpm_bl_2}
  - {label: AdaCLPM, method: adaclpm}
  - {label: CMFA_DA_2, method: cmfa_da_2}
  - {label: CMFA_DA_1, method: cmfa_da_1}
  - {label: CMFA_BL_2, method: cmfa_bl_2}
  - {label: AdaCMFA, method: adacmfa}
  - {label: SDA_DA_2, method: sda_da_2}
  - {label: SDA_DA_1, method: e_sda}
  - {label: SDA_BL_2, method: sda_bl_2}
  - *adasda
_sizes: &sizes
  - &lr8 {label: 8x8, preprocess: lr8}
  - &lr12 {label: 12x12, preprocess: lr12}
  - &lr16 {label: 16x16, preprocess: lr16}
  - {label: ave, parts: [*lr8, *lr12, *lr16], combine: mean_and_deviation}
_licensed_sources: &licensed_sources [&cas {label: cas, source: cas}, &feret {label: feret, source: feret}]
_like_cas: &like_cas {source: cas, unlike: "the paper's source is CAS-PEAL, and its LFW pictures are not published"}

adadcm_table3:
  title: "AdaDCM Table 3: low-resolution LFW, rank-1 %"
  common: {target: lfw, published: {paper: adadcm, table: 3}}
  blocks: [*no_source, *cas, *feret]
  rows: *source_rows
  columns: *sizes
adadcm_table8:
  title: "AdaDCM Table 8: three criteria, two adaptations, one or two steps, on LFW, rank-1 %"
  common: {target: lfw, published: {paper: adadcm, table: 8}}
  blocks: *licensed_sources
  rows: *family
  columns: *sizes

_scface_rows: &scface_rows [*dca, *mrdl, *e_sda, {<<: *adasda, method.k: 30}]
_scface: &scface
  caption: >-
    Fitted on the mugshots of people 1-65, and tested on people 66-130. Nothing open stands in for SCface's cameras.
  blocks: [*no_source, *cas, {label: lfw, source: lfw}]
  rows: *scface_rows
adadcm_table4:
  <<: *scface
  title: "AdaDCM Table 4: SCface at 1 m, rank-1 %"
  common: {target: scface, preprocess: lr16, published: {paper: adadcm, table: 4}}
  columns:
    - &a1 {label: cam1, probe_set: cam1_1.0m}
    - &a2 {label: cam2, probe_set: cam2_1.0m}
    - &a3 {label: cam3, probe_set: cam3_1.0m}
    - &a4 {label: cam4, probe_set: cam4_1.0m}
    - {label: ave, parts: [*a1, *a2, *a3, *a4], combine: mean_and_deviation}
adadcm_table5:
  <<: *scface
  title: "AdaDCM Table 5: SCface at 2.6 m, rank-1 %"
  common: {target: scface, preprocess: lr16, published: {paper: adadcm, table: 5}}
  columns:
    - &b1 {label: cam1, probe_set: cam1_2.6m}
    - &b2 {label: cam2, probe_set: cam2_2.6m}
    - &b3 {label: cam3, probe_set: cam3_2.6m}
    - &b4 {label: cam4, probe_set: cam4_2.6m}
    - {label: ave, parts: [*b1, *b2, *b3, *b4], combine: mean_and_deviation}
adadcm_table6:
  <<: *scface
  title: "AdaDCM Table 6: SCface at 4.2 m, rank-1 %"
  common: {target: scface, preprocess: lr16, published: {paper: adadcm, table: 6}}
  columns:
    - &c1 {label: cam1, probe_set: cam1_4.2m}
    - &c2 {label: cam2, probe_set: cam2_4.2m}
    - &c3 {label: cam3, probe_set: cam3_4.2m}
    - &c4 {label: cam4, probe_set: cam4_4.2m}
    - {label: ave, parts: [*c1, *c2, *c3, *c4], combine: mean_and_deviation}
adadcm_table7:
  <<: *scface
  title: "AdaDCM Table 7: each SCface camera over the three distances, rank-1 %"
  common: {target: scface, preprocess: lr16, combine: mean_and_deviation, published: {paper: adadcm, table: 7}}
  columns:
    - {label: cam1, parts: [*a1, *b1, *c1]}
    - {label: cam2, parts: [*a2, *b2, *c2]}
    - {label: cam3, parts: [*a3, *b3, *c3]}
    - {label: cam4, parts: [*a4, *b4, *c4]}

adadcm_open_table3:
  title: "AdaDCM Table 3, open version: low-resolution LFW, rank-1 %"
  common:
    target: lfw
    published: {paper: adadcm, table: 3, unlike: "the paper's source is CAS-PEAL, and its LFW pictures are not published"}
  blocks: [*open_no_source, {label: muct, source: muct, published: *like_cas}, {label: lfw_generic, source: lfw_generic}]
  rows: *source_rows
  columns: *sizes
adadcm_open_muct:
  title: "AdaDCM Tables 4 to 7, open version: low-resolution MUCT, rank-1 %"
  caption: "These probes are shrunk studio pictures. Nothing open stands in for SCface's real cameras."
  common: {target: muct}
  blocks: [*open_no_source, {label: lfw, source: lfw}]
  rows: *source_rows
  columns: *sizes
adadcm_open_table8:
  title: "AdaDCM Table 8, open version: three criteria, two adaptations, one or two steps, rank-1 %"
  common: {published: {paper: adadcm, table: 8}}
  blocks:
    - {label: muct→lfw, source: muct, target: lfw, published: *like_cas}
    - {label: lfw_generic→lfw, source: lfw_generic, target: lfw}
    - {label: lfw→muct, source: lfw, target: muct, published: null}
  rows: *family
  columns: *sizes
adadcm_demo:
  title: "The AdaDCM paper's methods on the demo faces, rank-1 %"
  caption: "Twenty people: enough to see that everything runs, too few to rank methods."
  rows:
    - {label: CLPM, method: clpm}
    - {label: CMFA, method: cmfa}
    - {label: SDA, method: sda}
    - {label: C-RSDA, method: c_rsda}
    - *source_rows
  columns: *sizes

_variants: &variants
  - {label: SDA_t, method: sda}
  - {label: SDA_s, method: sda_s}
  - {label: SDA_st, method: sda_st}
  - {label: SDA_st_DA_2, method: sda_da_2}
  - {label: SDA_st_BL_2, method: sda_bl_2}
  - {label: SDA_st_DA_1, method: e_sda}
  - {label: SDA_st_BL_1, method: adasda}
  - {label: "DA_1 at (1, 10)", method: e_sda, method.tau: 1.0, method.gamma: 10.0}
  - {label: "BL_1 at (1, 10)", method: adasda, method.tau: 1.0, method.gamma: 10.0}
_weights_note: &weights_note "(tau, gamma) is (0.001, 0.001), but for the last two rows: the paper's pair for FERET."
_feret_sets: &feret_sets
  - &fb {label: fb, probe_set: fb}
  - &dup1 {label: dup1, probe_set: dup1}
  - &dup2 {label: dup2, probe_set: dup2}
_open_pairs: &open_pairs
  - {label: muct→lfw, source: muct, target: lfw}
  - {label: lfw_generic→lfw, source: lfw_generic, target: lfw}
  - {label: lfw→muct, source: lfw, target: muct}
_weights: &weights [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]

adadcm_figure3:
  title: "AdaDCM Figure 3: the SDA variants, cas→feret"
  caption: *weights_note
  figure: bars
  common: {source: cas, target: feret, method.k: 300}
  blocks: [*lr16, *lr8]
  rows: *variants
  columns: *feret_sets
adadcm_open_figure3:
  title: "AdaDCM Figure 3, open version: the SDA variants"
  caption: *weights_note
  figure: bars
  blocks: [*lr16, *lr8]
  rows: *variants
  columns: *open_pairs
adadcm_figure4: &figure4
  title: "AdaDCM Figure 4: AdaSDA's rank-1 % over tau and gamma, cas→feret"
  figure: heatmap
  y_label: method.tau
  common: {method: adasda, source: cas, target: feret, method.k: 300}
  blocks:
    - {<<: [*fb, *lr16], label: fb 16x16}
    - {<<: [*dup1, *lr16], label: dup1 16x16}
    - {<<: [*dup2, *lr16], label: dup2 16x16}
    - {<<: [*fb, *lr8], label: fb 8x8}
    - {<<: [*dup1, *lr8], label: dup1 8x8}
    - {<<: [*dup2, *lr8], label: dup2 8x8}
  rows: [{sweep: method.tau, values: *weights}]
  columns: [{sweep: method.gamma, values: *weights}]
adadcm_open_figure4:
  <<: *figure4
  title: "AdaDCM Figure 4, open version: AdaSDA's rank-1 % over tau and gamma, muct→lfw"
  common: {method: adasda, source: muct, target: lfw}
  blocks: [*lr16, *lr8]
