_rows: &rows
  - {label: CRC original, method: crc, fusion: none}
  - {label: CRC mirror, method: crc, fusion: mirror}
  - {label: CRC symmetrical, method: crc, fusion: symmetrical}
  - {label: CRC proposed, method: crc, fusion: proposed}
  - {label: INNC original, method: innc, fusion: none}
  - {label: INNC mirror, method: innc, fusion: mirror}
  - {label: INNC symmetrical, method: innc, fusion: symmetrical}
  - {label: INNC proposed, method: innc, fusion: proposed}
  - {label: SFRFR original, method: sfrfr, fusion: none}
  - {label: SFRFR mirror, method: sfrfr, fusion: mirror}
  - {label: SFRFR symmetrical, method: sfrfr, fusion: symmetrical}
  - {label: SFRFR proposed, method: sfrfr, fusion: proposed}
  - {label: TPTSR original, method: tptsr, fusion: none}
  - {label: TPTSR mirror, method: tptsr, fusion: mirror}
  - {label: TPTSR symmetrical, method: tptsr, fusion: symmetrical}
  - {label: TPTSR proposed, method: tptsr, fusion: proposed}
_proposed: &proposed
  - {label: CRC proposed, method: crc, fusion: proposed}
  - {label: INNC proposed, method: innc, fusion: proposed}
  - {label: SFRFR proposed, method: sfrfr, fusion: proposed}
  - {label: TPTSR proposed, method: tptsr, fusion: proposed}
_sizes: &sizes [{sweep: target.gallery_size, values: [1, 2, 3]}]
_sets: &sets
  - {label: ORL, target: orl}
  - {label: Yale, target: yale}
  - {label: FERET, target: feret_200x7}
  - {label: LFW, target: lfw_86}
_error: &error {source: none, metric: error}
_by_set: &by_set
  caption: >-
    Columns are gallery pictures a person. The paper's weights are lost; it probably chose them on the probes, as the
    oracle block does. The fixed weights of the proposed scheme were settled while looking at ORL.
  blocks:
    - {label: fixed weights, rows: *rows}
    - {label: cross-fitted weights, select: crossfit, rows: *proposed}
    - {label: oracle weights, select: oracle, rows: *proposed}
  columns: *sizes

fusion_table1:
  title: "Fusion Table 1: CRC alone, and with the virtual pictures pooled (COVNFR), error %"
  caption: "Columns are gallery pictures a person."
  common: *error
  blocks: *sets
  rows: [{label: CRC, method: crc}, {label: COVNFR, method: covnfr}]
  columns: *sizes
fusion_table2:
  <<: *by_set
  title: "Fusion Table 2: ORL, error %"
  common: {<<: *error, target: orl}
fusion_table3:
  <<: *by_set
  title: "Fusion Table 3: Yale, error %"
  common: {<<: *error, target: yale}
fusion_table4:
  <<: *by_set
  title: "Fusion Table 4: FERET 200x7, error %"
  common: {<<: *error, target: feret_200x7, published: {paper: fusion, table: 4}}
fusion_table5:
  <<: *by_set
  title: "Fusion Table 5: LFW, error %"
  common: {<<: *error, target: lfw_86}
fusion_table6:
  title: "Fusion Table 6: CRC under different weights of the original, mirror, left and right scores, error %"
  caption: "Columns are gallery pictures a person. The paper's own weights are lost."
  common: {<<: *error, method: crc, fusion: proposed}
  blocks: *sets
  rows:
    - sweep: fusion_weights
      values:
        - [1, 0, 0, 0]
        - [0.7, 0.1, 0.1, 0.1]
        - [0.5, 0.1, 0.2, 0.2]
        - [0.4, 0.2, 0.2, 0.2]
        - [0.25, 0.25, 0.25, 0.25]
        - [0, 1, 0, 0]
        - [0, 0, 0.5, 0.5]
  columns: *sizes
fusion_demo:
  title: "The fusion paper's methods on the demo faces, error %"
  caption: "Columns are gallery pictures a person."
  common: *error
  rows: *rows
  columns: *sizes
