_section: |
  1. EDFL
  "Integrating generalized domain adaptation and Fisher discriminative learning". Its tables need CAS-PEAL (cas) and
  FERET, which are licensed; in the open versions MUCT stands in for both. Its network rows need the
  weights of RegularFace and ArcFace. Its Figures 1 and 3 report no experiment.

_pixel_rows: &pixel_rows
  - &fld {label: FLD (regularised), method: fld}
  - &agl {label: AGL, method: agl}
  - &adl {label: ADL, method: adl}
  - &dtl {label: DTL, method: dtl}
  - &esrc {label: ESRC, method: esrc}
  - &svdl {label: SVDL, method: svdl}
  - &knnmdl {label: kNNMDL, method: knnmdl}
  - &lrgr {label: LRGR-BSS, method: lrgr_bss}
  - &edfl {label: EDFL (our solver), method: edfl}
_network_rows: &network_rows
  - {label: RegularFace, method: cosine, features: regularface}
  - {label: ArcFace, method: cosine, features: arcface}
  - {label: RF-DTL, method: dtl, features: regularface}
  - {label: AF-DTL, method: dtl, features: arcface}
  - {label: RF-EDFL (our solver), method: edfl, features: regularface}
  - {label: AF-EDFL (our solver), method: edfl, features: arcface}
_readings: &readings
  - &plain_fld {label: FLD (ridge near 0), method: fld, method.eps: 0.001}
  - {label: DTL (no sparsity), method: dtl, method.gamma: 0.0}
  - &printed {label: EDFL (as printed), method: edfl, method.solver: printed}
  - &q_as_r {label: "EDFL (as printed, Q as R)", method: edfl, method.solver: q_as_r}
_paper_rows: &paper_rows [*pixel_rows, *network_rows]
_open_blocks: &open_blocks
  - label: pixels
    heading: On pixels
    rows:
      - &pca {label: PCA, method: pca}
      - *pixel_rows
      - *readings
  - label: networks
    heading: On a face network
    rows:
      - *network_rows
      - {label: dlib, method: cosine, features: dlib}
      - {label: dlib-DTL, method: dtl, features: dlib}
      - {label: dlib-EDFL (our solver), method: edfl, features: dlib}
      - &sface {label: SFace, method: cosine, features: sface}
      - &sface_dtl {label: SFace-DTL, method: dtl, features: sface}
      - &sface_edfl {label: SFace-EDFL (our solver), method: edfl, features: sface}

_feret: &feret
  - &fb {label: fb, group: Probe set, probe_set: fb}
  - &dup1 {label: dup1, group: Probe set, probe_set: dup1}
  - &dup2 {label: dup2, group: Probe set, probe_set: dup2}
  - &feret_mean {label: ave, parts: [*fb, *dup1, *dup2]}
_cas: &cas
  - &accessory {label: accessory, group: Probe set, probe_set: accessory}
  - &expression {label: expression, group: Probe set, probe_set: expression}
  - &background {label: background, group: Probe set, probe_set: background}
  - &distance {label: distance, group: Probe set, probe_set: distance}
  - {label: ave, parts: &cas_sets [*accessory, *expression, *background, *distance]}
  - {label: lighting, probe_set: lighting}
_lfw: &lfw
  - &mean {label: mean-face gallery, group: Gallery, target.gallery: mean, published: {column: probe}}
  - &half {label: mean of half, group: Gallery, target.gallery: mean_of_half, published: null}
  - &one {label: one picture, group: Gallery, published: null}
_muct: &muct
  - &yaw {label: yaw, group: Probe set, probe_set: yaw}
  - &pitch {label: pitch, group: Probe set, probe_set: pitch}
  - &light {label: light, group: Probe set, probe_set: light}
  - &mixed {label: mixed, group: Probe set, probe_set: mixed}
  - {label: ave, parts: [*yaw, *pitch, *light, *mixed]}
  - {label: all}

_fb_note: &fb_note "fb has all its 992 probes, since the paper's 812 cannot be identified."
_lighting_note: &lighting_note "The paper lists the lighting set but does not table it, so ave leaves it out."
_mean_note: &mean_note >-
  The paper's gallery is each person's mean face, and it does not say that probes are left out of it. "Mean of half"
  averages five pictures, and tests the other five.
_open_note: &open_note >-
  Open data, not the paper's. dlib's face network and a quantised SFace stand in for the paper's two; they have seen far
  more faces, perhaps of these people. "As printed" is our reading of the algorithm box, without the paper's supplement.
_open_lfw_note: &open_lfw_note >-
  Open data, not the paper's. "Mean of half" averages five pictures, and tests the other five. dlib's face network
  and a quantised SFace stand in for the paper's two; they have seen far more faces, perhaps of these people. "As
  printed" is our reading of the algorithm box, without the paper's supplement.

edfl_table1:
  title: "EDFL Table 1: cas→feret, rank-1 %"
  open_versions: [edfl_open_generic_lfw]
  caption: *fb_note
  common: {source: cas, target: feret, published: {paper: edfl, table: 1}}
  rows: *paper_rows
  columns: *feret
edfl_table2:
  title: "EDFL Table 2: lfw→feret, rank-1 %"
  open_versions: [edfl_open_lfw_muct]
  caption: *fb_note
  common: {source: lfw, target: feret, published: {paper: edfl, table: 2}}
  rows: *paper_rows
  columns: *feret
edfl_table3:
  title: "EDFL Table 3: feret→cas, rank-1 %"
  open_versions: [edfl_open_generic_lfw]
  caption: "ave leaves out lighting, as the paper does. It prints ESRC's ave as 64.78; its cells average 70.32."
  common: {source: feret, target: cas, published: {paper: edfl, table: 3}}
  rows: *paper_rows
  columns: *cas
edfl_table4:
  title: "EDFL Table 4: lfw→cas, rank-1 %"
  open_versions: [edfl_open_lfw_muct]
  caption: *lighting_note
  common: {source: lfw, target: cas, published: {paper: edfl, table: 4}}
  rows: *paper_rows
  columns: *cas
edfl_table5:
  title: "EDFL Table 5: cas→lfw, rank-1 %"
  open_versions: [edfl_open_muct_lfw]
  caption: *mean_note
  common: {source: cas, target: lfw, published: {paper: edfl, table: 5}}
  rows: *paper_rows
  columns: *lfw
edfl_table6:
  title: "EDFL Table 6: feret→lfw, rank-1 %"
  open_versions: [edfl_open_muct_lfw]
  caption: *mean_note
  common: {source: feret, target: lfw, published: {paper: edfl, table: 6}}
  rows: *paper_rows
  columns: *lfw

edfl_open_muct_lfw:
  title: "EDFL Tables 5 and 6, open version: muct→lfw, rank-1 %"
  caption: *open_lfw_note
  common:
    source: muct
    target: lfw
    published: {paper: edfl, table: 5, source: cas, unlike: "the paper's source is CAS-PEAL"}
  blocks: *open_blocks
  columns: *lfw
edfl_open_generic_lfw:
  title: "EDFL Tables 1 and 3, open version: lfw_generic→lfw, rank-1 %"
  caption: *open_lfw_note
  common: {source: lfw_generic, target: lfw}
  blocks: *open_blocks
  columns: *lfw
edfl_open_lfw_muct:
  title: "EDFL Tables 2 and 4, open version: lfw→muct, rank-1 %"
  caption: *open_note
  common: {source: lfw, target: muct}
  blocks: *open_blocks
  columns: *muct
edfl_demo:
  title: "The EDFL paper's methods on the demo faces, rank-1 %"
  caption: "Twenty people: enough to see that everything runs, too few to rank methods."
  rows: [*pca, *pixel_rows]
  columns: [{label: demo}]

_pairs: &pairs
  - {label: feret→cas, source: feret, target: cas}
  - {label: cas→lfw, source: cas, target: lfw}
  - {label: lfw→feret, source: lfw, target: feret}
_open_pairs: &open_pairs
  - &muct_lfw {label: muct→lfw, source: muct, target: lfw}
  - &generic_lfw {label: lfw_generic→lfw, source: lfw_generic, target: lfw}
  - &lfw_muct {label: lfw→muct, source: lfw, target: muct}
_ablation: &ablation [&wot {label: EDFL_wot (our solver), method: edfl_wot}, *edfl]

edfl_figure2: &figure2
  title: "EDFL Figure 2: gallery faces and their virtual pictures"
  open_versions: [edfl_open_figure2]
  caption: "The sheet shows faces, so it is written under output_dir. This is its run's rank-1 %."
  figure: edfl_virtual_faces
  blocks: [{label: cas→feret, source: cas, target: feret}]
  rows: [*edfl]
  columns: [{label: all}]
edfl_open_figure2:
  <<: *figure2
  title: "EDFL Figure 2, open version: gallery faces and their virtual pictures"
  open_versions: []
  blocks: [{label: muct→lfw, source: muct, target: lfw}]
edfl_figure4:
  title: "EDFL Figure 4: with and without GDA, rank-1 %"
  open_versions: [edfl_open_figure4]
  figure: bars
  blocks:
    - {label: feret→cas, source: feret, target: cas, columns: *cas_sets}
    - {label: cas→lfw, source: cas, target: lfw, columns: *lfw}
    - {label: lfw→feret, source: lfw, target: feret, columns: [*fb, *dup1, *dup2]}
  common: {published: null}
  rows: *ablation
edfl_open_figure4:
  title: "EDFL Figure 4, open version: with and without GDA, rank-1 %"
  figure: bars
  rows: *ablation
  columns: *open_pairs
edfl_figure5: &figure5
  title: "EDFL Figure 5: the number of neighbours, rank-1 %"
  open_versions: [edfl_open_figure5]
  figure: lines
  blocks: *pairs
  rows: [*edfl]
  columns: [{sweep: method.k, group: "Neighbours, k", values: [20, 40, 60, 80, 100, 120, 140, 160, 180, 200, 220, 240, 260, 280, 300]}]
edfl_open_figure5:
  <<: *figure5
  title: "EDFL Figure 5, open version: the number of neighbours, rank-1 %"
  open_versions: []
  blocks: *open_pairs
edfl_figure6: &figure6
  title: "EDFL Figure 6: convergence of the printed algorithm"
  open_versions: [edfl_open_figure6]
  caption: "Our reading of the algorithm box, without the paper's supplement. The table holds the final rank-1 %."
  figure: edfl_convergence
  blocks: *pairs
  rows: [*printed]
  columns: [{label: all}]
edfl_open_figure6:
  <<: *figure6
  title: "EDFL Figure 6, open version: convergence of the printed algorithm"
  open_versions: []
  blocks: *open_pairs

edfl_open_tuned:
  title: "EDFL and its baselines, each tuned on people held out of the source, rank-1 %"
  common: {select: source}
  rows: [*pca, *pixel_rows, *wot]
  columns: *open_pairs
edfl_open_networks:
  title: "EDFL on a face network, where that has room to improve, rank-1 %"
  caption: "At 16 pixels the source and the gallery are shrunk too. The mask is painted on the probes alone."
  common: {features: dlib}
  blocks:
    - {<<: *muct_lfw, columns: &hard [{label: 16 px, preprocess: lr16}, {label: mask, preprocess.occlusion: mask}]}
    - {<<: *generic_lfw, columns: *hard}
    - {label: muct→yaleb, source: muct, target: yaleb, columns: [{label: bad light}]}
  rows:
    - &dlib {label: dlib, method: cosine}
    - {label: dlib-FLD (regularised), method: fld}
    - {label: dlib-DTL, method: dtl}
    - {label: dlib-EDFL (our solver), method: edfl}
    - *sface
    - {label: SFace-FLD (regularised), method: fld, features: sface}
    - *sface_dtl
    - *sface_edfl
edfl_open_claims:
  title: "The EDFL paper's claims as paired differences, in points of rank-1"
  caption: >-
    EDFL has our solver, unless it is "as printed". FLD is regularised by us, unless its ridge is near 0. Tuned is
    select=source.
  row_heading: Difference
  common: {combine: difference}
  columns: *open_pairs
  blocks:
    - label: one picture a person
      rows:
        - &over_fld {label: EDFL − FLD, parts: [*edfl, *fld]}
        - {label: EDFL − FLD with a ridge near 0, parts: [*edfl, *plain_fld]}
        - &over_dtl {label: EDFL − DTL, parts: [*edfl, *dtl]}
        - &over_wot {label: EDFL − EDFL_wot, parts: [*edfl, *wot]}
        - {label: "As printed, Q as R − PCA", parts: [*q_as_r, *pca]}
        - {label: "As printed, Q as R − FLD with a ridge near 0", parts: [*q_as_r, *plain_fld]}
        - {label: "k = 120 against 30", parts: [{<<: *edfl, method.k: 120}, *edfl]}
    - label: "one picture a person, both tuned"
      select: source
      rows:
        - *over_fld
        - {label: EDFL − AGL, parts: [*edfl, *agl]}
        - {label: EDFL − ADL, parts: [*edfl, *adl]}
        - *over_dtl
        - {label: EDFL − ESRC, parts: [*edfl, *esrc]}
        - {label: EDFL − SVDL, parts: [*edfl, *svdl]}
        - {label: EDFL − kNNMDL, parts: [*edfl, *knnmdl]}
        - {label: EDFL − LRGR-BSS, parts: [*edfl, *lrgr]}
        - *over_wot
    - &on_means
      label: "mean of five pictures, the other five as probes"
      target.gallery: mean_of_half
      rows: [*over_fld, {<<: *over_fld, label: "EDFL − FLD, both tuned", select: source}, *over_dtl, *over_wot]
      columns: [*muct_lfw, *generic_lfw]
    - {<<: *on_means, label: "mean of all ten, the probes among them", target.gallery: mean, rows: [*over_fld, *over_dtl]}
    - label: "dlib-EDFL − dlib"
      features: dlib
      parts: [*edfl, *dlib]
      rows: [{label: clean probes}, *hard]
      columns: [*muct_lfw, *generic_lfw]
    - label: "dlib-EDFL − dlib, on Yale B"
      features: dlib
      rows: [{label: bad light, parts: [*edfl, *dlib]}]
      columns: [{label: muct→yaleb, source: muct, target: yaleb}]
    - label: "SFace-EDFL − SFace"
      parts: [*sface_edfl, *sface]
      rows: [{label: clean probes}, *hard]
      columns: [*muct_lfw, *generic_lfw]

fit_times:
  title: "Seconds to fit EDFL, DTL and AdaSDA at the papers' sizes"
  caption: "LFW faces at the papers' counts, source + gallery, PCA included. Times depend on the machine, and on what else it was running."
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
      rows: [*dtl, *edfl]
      columns:
        - {label: 540 + 1040, group: Pictures, source: lfw_generic, source.people_count: 180, source.pictures: 3}
        - {label: 1580 + 1040, group: Pictures, source: lfw}
    - label: low resolution
      rows: [{label: AdaSDA, method: adasda}]
      columns: [{label: 1200 + 158, group: Pictures, source: lfw_generic, target: lfw}]
