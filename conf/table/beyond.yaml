_section: |
  6. Beyond the papers
  The recommended method, face networks, several sources, spoiled probes, and what tuning adds.

_pairs: &pairs
  - &muct_lfw {label: muct→lfw, source: muct, target: lfw}
  - &generic_lfw {label: lfw_generic→lfw, source: lfw_generic, target: lfw}
  - &lfw_muct {label: lfw→muct, source: lfw, target: muct}
_sizes: &sizes
  - &px64 {label: 64 px, group: Probe size, preprocess: hr}
  - &px16 {label: 16 px, group: Probe size, preprocess: lr16}
  - &px12 {label: 12 px, group: Probe size, preprocess: lr12}
  - &px8 {label: 8 px, group: Probe size, preprocess: lr8}
_recommended: &recommended {label: recommended, method: recommended}
_fld: &fld {label: FLD (regularised), method: fld}
_edfl: &edfl {label: EDFL (our solver), method: edfl}
_adasda: &adasda {label: AdaSDA, method: adasda}

recommended:
  title: "The recommended method beside the papers' methods, without pretrained weights, rank-1 %"
  caption: "The rows are the papers' own methods, and those that lead one of the open tables."
  figure: bars
  blocks: *pairs
  rows:
    - *recommended
    - *edfl
    - *fld
    - *adasda
    - &agl {label: AGL, method: agl}
    - &sda_st {label: SDA_st, method: sda_st}
    - &cmfa_da {label: CMFA_DA_1, method: cmfa_da_1}
    - &adacmfa {label: AdaCMFA, method: adacmfa}
    - &covnfr {label: COVNFR, method: covnfr}
    - &jslc_hog {label: JSLC on HOG, method: jslc, features: hog}
    - &jslc_lbp {label: JSLC on LBP, method: jslc, features: lbp}
  columns: *sizes

recommended_gain:
  title: "The recommended method minus the papers' own, paired by person, in points of rank-1"
  caption: "EDFL has our solver."
  row_heading: Databases
  common: {combine: difference}
  rows: *pairs
  columns:
    - {<<: *px64, label: "64 px, over EDFL", parts: [*recommended, *edfl]}
    - {<<: *px16, label: "16 px, over AdaSDA", parts: [*recommended, *adasda]}
    - {<<: *px12, label: "12 px, over AdaSDA", parts: [*recommended, *adasda]}
    - {<<: *px8, label: "8 px, over AdaSDA", parts: [*recommended, *adasda]}

recommended_lead:
  title: "The recommended method minus the best paper method of each cell, paired by person, in points of rank-1"
  caption: "Each rival is the best in the main table. Choosing it on the probes favours the rival. FLD is regularised by us."
  row_heading: Probes and rival
  common: {combine: difference}
  blocks:
    - <<: *muct_lfw
      rows:
        - {<<: *px64, label: "64 px, over COVNFR", parts: [*recommended, *covnfr]}
        - {<<: *px16, label: "16 px, over COVNFR", parts: [*recommended, *covnfr]}
        - {<<: *px12, label: "12 px, over COVNFR", parts: [*recommended, *covnfr]}
        - {<<: *px8, label: "8 px, over CMFA_DA_1", parts: [*recommended, *cmfa_da]}
    - <<: *generic_lfw
      rows:
        - {<<: *px64, label: "64 px, over FLD", parts: [*recommended, *fld]}
        - {<<: *px16, label: "16 px, over SDA_st", parts: [*recommended, *sda_st]}
        - {<<: *px12, label: "12 px, over AdaCMFA", parts: [*recommended, *adacmfa]}
        - {<<: *px8, label: "8 px, over CMFA_DA_1", parts: [*recommended, *cmfa_da]}
    - <<: *lfw_muct
      rows:
        - {<<: *px64, label: "64 px, over JSLC on HOG", parts: [*recommended, *jslc_hog]}
        - {<<: *px16, label: "16 px, over JSLC on HOG", parts: [*recommended, *jslc_hog]}
        - {<<: *px12, label: "12 px, over CMFA_DA_1", parts: [*recommended, *cmfa_da]}
        - {<<: *px8, label: "8 px, over AdaSDA", parts: [*recommended, *adasda]}
  columns: [{label: lead}]

recommended_ablation:
  title: "The recommended method without each part, on the development people, from muct, rank-1 %"
  caption: "Another seed moves a figure by about a point. Each part is shown on the probes that it is there for."
  row_heading: Parts
  common: {method: recommended, source: muct, target: lfw_dev}
  blocks:
    - label: lfw_dev
      columns: [*px64, *px8]
      rows:
        - &whole {label: everything}
        - {label: no mirror, method.mirror: false}
        - {label: no source variation, method.source_variation: false}
        - {label: no contrast, method.contrast: 0.0}
        - {label: no locality, method.locality: 0.0}
    - label: lfw_dev from lfw_generic
      source: lfw_generic
      columns: [*px8]
      rows:
        - *whole
        - {label: no emphasis, method.emphasis: 0.0}
        - {label: no learned enlarging, method.enlarge: false}
        - {label: no virtual views, method.virtual_views: 0}
    - label: yaleb_dev
      target: yaleb_dev
      columns: [*px64]
      rows: [*whole, {label: no even light, method.even_light: false}, &trusting {label: no distrust, method.distrust: 0.0}]
    - {label: a mask, preprocess.occlusion: mask, columns: [*px64], rows: [*whole, *trusting]}
    - label: glasses
      preprocess.occlusion: glasses
      columns: [*px64]
      rows: [*whole, *trusting, {label: no oval, method.oval: false}]
    - label: eye-point error 2
      preprocess.eye_error: 2.0
      columns: [*px64]
      rows: [*whole, {label: no straightening, method.straighten: false}]
    - label: blur 1.5
      preprocess.blur: 1.5
      columns: [*px64]
      rows: [*whole, {label: no spoiled views, method.spoil_views: false}]

_hard: &hard
  - &clean {label: clean, group: lfw, target: lfw}
  - &mask {label: mask, group: lfw, target: lfw, preprocess.occlusion: mask}
  - &glasses {label: glasses, group: lfw, target: lfw, preprocess.occlusion: glasses}
  - &block {label: block, group: lfw, target: lfw, preprocess.occlusion: block}
  - &yaleb {label: all, group: yaleb, target: yaleb}
  - &yaleb_rest {label: over 20, group: yaleb, target: yaleb, target.first_person: 21}

recommended_hard:
  title: "Covered faces and hard light, without pretrained weights, with muct as the source, rank-1 %"
  caption: "Yale B's people up to 20 served to develop the recommended method. No method is told of a cover."
  common: {source: muct, preprocess: hr}
  rows:
    - *recommended
    - &tan_triggs {label: cosine after Tan-Triggs, method: cosine, preprocess.photometric: tan_triggs}
    - &fld_tan_triggs {label: FLD after Tan-Triggs, method: fld, preprocess.photometric: tan_triggs}
    - &lbp {label: cosine on LBP, method: cosine, features: lbp}
    - &fld_hog {label: FLD on HOG, method: fld, features: hog}
    - *edfl
  columns: *hard

recommended_hard_lead:
  title: "The recommended method minus the plain alternatives, under covers and hard light, in points of rank-1"
  row_heading: Rival
  common: {source: muct, preprocess: hr, combine: difference}
  rows:
    - {label: cosine after Tan-Triggs, parts: [*recommended, *tan_triggs]}
    - {label: FLD after Tan-Triggs, parts: [*recommended, *fld_tan_triggs]}
    - {label: cosine on LBP, parts: [*recommended, *lbp]}
    - {label: FLD on HOG, parts: [*recommended, *fld_hog]}
  columns: *hard

_colour: &colour {source: lfw_colour_generic, target: lfw_colour, features: sface}
_damage: &damage
  - {label: whole, group: Probe size, preprocess: hr}
  - *px16
  - *px12
  - *px8
  - {label: glasses, group: Cover, preprocess: hr, preprocess.occlusion: glasses}
  - {label: block, group: Cover, preprocess: hr, preprocess.occlusion: block}
_sface_note: &sface_note >-
  A quantised copy of SFace, which has seen far more faces than the source holds, perhaps of these people.

recommended_network:
  title: "Adapting SFace, lfw_colour_generic→lfw_colour, rank-1 %"
  caption: *sface_note
  common: *colour
  rows:
    - *recommended
    - &no_source {label: "recommended, no source", method: recommended, source: none}
    - &alone {label: SFace alone, method: cosine, method.cross_resolution: true}
    - &sface_fld {label: FLD on SFace, method: fld}
    - &sface_adasda {label: AdaSDA on SFace, method: adasda}
  columns: *damage

recommended_network_lead:
  title: "The recommended method on SFace minus the others, paired by person, in points of rank-1"
  caption: *sface_note
  row_heading: Rival
  common: {<<: *colour, combine: difference}
  rows:
    - {label: SFace alone, parts: [*recommended, *alone]}
    - {label: FLD on SFace, parts: [*recommended, *sface_fld]}
    - {label: AdaSDA on SFace, parts: [*recommended, *sface_adasda]}
  columns: *damage

pretrained:
  title: "Methods on dlib's face network, muct→lfw, rank-1 %"
  caption: "The network has seen far more faces than any other method here, perhaps some of these people's."
  common: {<<: *muct_lfw, features: dlib}
  rows:
    - {label: network alone, method: cosine, method.cross_resolution: true}
    - {label: "network alone, gallery shrunk too", method: cosine}
    - *adasda
    - *adacmfa
    - {label: JSLC (repaired), method: jslc}
    - *recommended
  columns: [*px64, *px16]

several_sources:
  title: "Several sources at once, tested on lfw, rank-1 %"
  row_heading: Sources
  common: {target: lfw}
  blocks: [*fld, *edfl, *adasda]
  rows:
    - {label: orl, source: orl}
    - {label: muct, source: muct}
    - {label: muct and orl, source: [muct, orl]}
    - {label: lfw_generic, source: lfw_generic}
    - {label: lfw_generic and muct, source: [lfw_generic, muct]}
  columns: [{label: rank-1}]

degradation:
  title: "Spoiled 64x64 probes, muct→lfw, rank-1 %"
  caption: "Blur and eye-point error are deviations in pixels, noise in grey levels. No method is told of the damage."
  row_heading: Damage
  common: {<<: [*muct_lfw, *px64]}
  rows:
    - {label: clean}
    - {label: blur 1, preprocess.blur: 1.0}
    - {label: blur 2, preprocess.blur: 2.0}
    - {label: noise 10, preprocess.noise: 10.0}
    - {label: JPEG quality 20, preprocess.jpeg: 20}
    - {label: eye-point error 1, preprocess.eye_error: 1.0}
    - {label: eye-point error 2, preprocess.eye_error: 2.0}
    - {label: mask, preprocess.occlusion: mask}
  columns: [*fld, *edfl, *recommended]

tuning:
  title: "What tuning on the probes adds: muct→lfw, each method at its default resolution, rank-1 %"
  caption: "Each method's own small grid. The papers' searches were probably wider, so this is a lower bound."
  common: *muct_lfw
  rows:
    - {label: pca, method: pca}
    - {label: fld (regularised), method: fld}
    - {label: agl, method: agl}
    - {label: adl, method: adl}
    - {label: dtl, method: dtl}
    - {label: esrc, method: esrc}
    - {label: svdl, method: svdl}
    - {label: knnmdl, method: knnmdl}
    - {label: lrgr_bss, method: lrgr_bss}
    - {label: edfl (our solver), method: edfl}
    - {label: edfl_wot (our solver), method: edfl_wot}
    - {label: clpm, method: clpm}
    - {label: cmfa, method: cmfa}
    - {label: sda, method: sda}
    - {label: c_rsda, method: c_rsda}
    - {label: dca, method: dca}
    - {label: mrdl, method: mrdl}
    - {label: sda_s, method: sda_s}
    - {label: sda_st, method: sda_st}
    - {label: e_sda, method: e_sda}
    - {label: sda_da_2, method: sda_da_2}
    - {label: sda_bl_2, method: sda_bl_2}
    - {label: adasda, method: adasda}
    - {label: clpm_da_1, method: clpm_da_1}
    - {label: clpm_da_2, method: clpm_da_2}
    - {label: clpm_bl_2, method: clpm_bl_2}
    - {label: adaclpm, method: adaclpm}
    - {label: cmfa_da_1, method: cmfa_da_1}
    - {label: cmfa_da_2, method: cmfa_da_2}
    - {label: cmfa_bl_2, method: cmfa_bl_2}
    - {label: adacmfa, method: adacmfa}
    - {label: crc, method: crc}
    - {label: innc, method: innc}
    - {label: sfrfr, method: sfrfr}
    - {label: tptsr, method: tptsr}
    - {label: covnfr, method: covnfr}
    - {label: lda on HOG (regularised), method: lda, features: hog}
    - {label: llc on HOG, method: llc, features: hog}
    - {label: lmnn on HOG, method: lmnn, features: hog}
    - {label: prdc on HOG, method: prdc, features: hog}
    - {label: nca on HOG, method: nca, features: hog}
    - {label: rdml_ccpvl on HOG, method: rdml_ccpvl, features: hog}
    - {label: jslc on HOG, method: jslc, features: hog}
    - *recommended
  columns:
    - &fixed {label: fixed, group: Parameters}
    - &source {label: source, group: Parameters, select: source}
    - &oracle {label: oracle, group: Parameters, select: oracle}
    - {label: oracle - fixed, parts: [*oracle, *fixed], combine: difference}
