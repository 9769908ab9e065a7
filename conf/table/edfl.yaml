_pixel_rows: &pixel_rows
  - {label: FLD, method: fld}
  - {label: AGL, method: agl}
  - {label: ADL, method: adl}
  - {label: DTL, method: dtl}
  - {label: ESRC, method: esrc}
  - {label: SVDL, method: svdl}
  - {label: kNNMDL, method: knnmdl}
  - {label: LRGR-BSS, method: lrgr_bss}
  - {label: EDFL, method: edfl}
_network_rows: &network_rows
  - {label: RegularFace, method: cosine, features: regularface}
  - {label: ArcFace, method: cosine, features: arcface}
  - {label: RF-DTL, method: dtl, features: regularface}
  - {label: AF-DTL, method: dtl, features: arcface}
  - {label: RF-EDFL, method: edfl, features: regularface}
  - {label: AF-EDFL, method: edfl, features: arcface}
_paper_rows: &paper_rows [*pixel_rows, *network_rows]
_open_blocks: &open_blocks
  - label: pixels
    rows:
      - {label: PCA, method: pca}
      - *pixel_rows
      - {label: EDFL as printed, method: edfl, method.solver: printed}
  - label: networks
    rows:
      - *network_rows
      - {label: dlib, method: cosine, features: dlib}
      - {label: dlib-DTL, method: dtl, features: dlib}
      - {label: dlib-EDFL, method: edfl, features: dlib}

_feret: &feret
  - &fb {label: fb, probe_set: fb}
  - &dup1 {label: dup1, probe_set: dup1}
  - &dup2 {label: dup2, probe_set: dup2}
  - &feret_mean {label: ave, parts: [*fb, *dup1, *dup2]}
_cas: &cas
  - &accessory {label: accessory, probe_set: accessory}
  - &expression {label: expression, probe_set: expression}
  - &background {label: background, probe_set: background}
  - &distance {label: distance, probe_set: distance}
  - {label: ave, parts: &cas_sets [*accessory, *expression, *background, *distance]}
  - {label: lighting, probe_set: lighting}
_lfw: &lfw
  - {label: mean-face gallery, target.gallery: mean, published: {column: probe}}
  - {label: one picture, published: null}
_muct: &muct
  - &yaw {label: yaw, probe_set: yaw}
  - &pitch {label: pitch, probe_set: pitch}
  - &light {label: light, probe_set: light}
  - &mixed {label: mixed, probe_set: mixed}
  - {label: ave, parts: [*yaw, *pitch, *light, *mixed]}
  - {label: all}

_fb_note: &fb_note "fb has all its 992 probes, since the paper's 812 cannot be identified."
_lighting_note: &lighting_note "The paper lists the lighting set but does not table it, so ave leaves it out."
_mean_note: &mean_note "The paper's gallery is each person's mean face, which holds the probes."
_open_note: &open_note >-
  Open data, not the paper's. dlib's face network stands in for the paper's two; it has seen far more faces, perhaps
  of these people. "As printed" is our reading of the algorithm box, without the paper's supplement.

edfl_table1:
  title: "EDFL Table 1: cas→feret, rank-1 %"
  caption: *fb_note
  common: {source: cas, target: feret, published: {paper: edfl, table: 1}}
  rows: *paper_rows
  columns: *feret
edfl_table2:
  title: "EDFL Table 2: lfw→feret, rank-1 %"
  caption: *fb_note
  common: {source: lfw, target: feret, published: {paper: edfl, table: 2}}
  rows: *paper_rows
  columns: *feret
edfl_table3:
  title: "EDFL Table 3: feret→cas, rank-1 %"
  caption: "ave leaves out lighting, as the paper does. It prints ESRC's ave as 64.78; its cells average 70.32."
  common: {source: feret, target: cas, published: {paper: edfl, table: 3}}
  rows: *paper_rows
  columns: *cas
edfl_table4:
  title: "EDFL Table 4: lfw→cas, rank-1 %"
  caption: *lighting_note
  common: {source: lfw, target: cas, published: {paper: edfl, table: 4}}
  rows: *paper_rows
  columns: *cas
edfl_table5:
  title: "EDFL Table 5: cas→lfw, rank-1 %"
  caption: *mean_note
  common: {source: cas, target: lfw, published: {paper: edfl, table: 5}}
  rows: *paper_rows
  columns: *lfw
edfl_table6:
  title: "EDFL Table 6: feret→lfw, rank-1 %"
  caption: *mean_note
  common: {source: feret, target: lfw, published: {paper: edfl, table: 6}}
  rows: *paper_rows
  columns: *lfw

edfl_open_muct_lfw:
  title: "EDFL Tables 5 and 6, open version: muct→lfw, rank-1 %"
  caption: *open_note
  common:
    source: muct
    target: lfw
    published: {paper: edfl, table: 5, source: cas, unlike: "the paper's source is CAS-PEAL"}
  blocks: *open_blocks
  columns: *lfw
edfl_open_generic_lfw:
  title: "EDFL Tables 1 and 3, open version: lfw_generic→lfw, rank-1 %"
  caption: *open_note
  common: {source: lfw_generic, target: lfw}
  blocks: *open_blocks
  columns: [{label: one picture}]
edfl_open_lfw_muct:
  title: "EDFL Tables 2 and 4, open version: lfw→muct, rank-1 %"
  caption: *open_note
  common: {source: lfw, target: muct}
  blocks: *open_blocks
  columns: *muct
edfl_demo:
  title: "The EDFL paper's methods on the demo faces, rank-1 %"
  caption: "Twenty people: enough to see that everything runs, too few to rank methods."
  rows: [{label: PCA, method: pca}, *pixel_rows]
  columns: [{label: demo}]

_pairs: &pairs
  - {label: feret→cas, source: feret, target: cas}
  - {label: cas→lfw, source: cas, target: lfw}
  - {label: lfw→feret, source: lfw, target: feret}
_open_pairs: &open_pairs
  - {label: muct→lfw, source: muct, target: lfw}
  - {label: lfw_generic→lfw, source: lfw_generic, target: lfw}
  - {label: lfw→muct, source: lfw, target: muct}
_edfl: &edfl [{label: EDFL, method: edfl}]
_ablation: &ablation [{label: EDFL_wot, method: edfl_wot}, *edfl]

edfl_figure2: &figure2
  title: "EDFL Figure 2: gallery faces and their virtual pictures"
  caption: "The sheet shows faces, so it is written under output_dir. This is its run's rank-1 %."
  figure: edfl_virtual_faces
  blocks: [{label: cas→feret, source: cas, target: feret}]
  rows: *edfl
  columns: [{label: all}]
edfl_open_figure2:
  <<: *figure2
  title: "EDFL Figure 2, open version: gallery faces and their virtual pictures"
  blocks: [{label: muct→lfw, source: muct, target: lfw}]
edfl_figure4:
  title: "EDFL Figure 4: with and without GDA"
  figure: bars
  blocks:
    - {label: feret→cas, source: feret, target: cas, columns: *cas_sets}
    - {label: cas→lfw, source: cas, target: lfw, columns: *lfw}
    - {label: lfw→feret, source: lfw, target: feret, columns: [*fb, *dup1, *dup2]}
  common: {published: null}
  rows: *ablation
edfl_open_figure4:
  title: "EDFL Figure 4, open version: with and without GDA"
  figure: bars
  rows: *ablation
  columns: *open_pairs
edfl_figure5: &figure5
  title: "EDFL Figure 5: the number of neighbours"
  figure: lines
  blocks: *pairs
  rows: *edfl
  columns: [{sweep: method.k, values: [20, 40, 60, 80, 100, 120, 140, 160, 180, 200, 220, 240, 260, 280, 300]}]
edfl_open_figure5:
  <<: *figure5
  title: "EDFL Figure 5, open version: the number of neighbours"
  blocks: *open_pairs
edfl_figure6: &figure6
  title: "EDFL Figure 6: convergence of the printed algorithm"
  caption: "Our reading of the algorithm box, without the paper's supplement. The table holds the final rank-1 %."
  figure: edfl_convergence
  blocks: *pairs
  rows: [{label: EDFL as printed, method: edfl, method.solver: printed}]
  columns: [{label: all}]
edfl_open_figure6:
  <<: *figure6
  title: "EDFL Figure 6, open version: convergence of the printed algorithm"
  blocks: *open_pairs

fit_times:
  title: "Seconds to fit at the papers' sizes (source + gallery pictures), PCA included"
  caption: "LFW faces at the papers' counts. Times depend on the machine, and on what else it was running."
  common:
    metric: fit_seconds
    published: {paper: timing, table: fit, source: any, unlike: "MATLAB on a 2.3 GHz i7"}
  blocks:
    - label: single sample
      target: lfw
      target.min_pictures: 2
      target.max_pictures: 3
      target.people_count: 1040
      target.gallery: first
      rows: [{label: DTL, method: dtl}, *edfl]
      columns:
        - {label: 540 + 1040, source: lfw_generic, source.people_count: 180, source.pictures: 3}
        - {label: 1580 + 1040, source: lfw}
    - label: low resolution
      rows: [{label: AdaSDA, method: adasda}]
      columns: [{label: 1200 + 158, source: lfw_generic, target: lfw}]
