//! The output of `system_profiler SPDisplaysDataType` on macOS, as text or JSON.

mod adapters;
mod json;
mod plain;

use super::Document;
use crate::error::Result;
use crate::source::Text;

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let mut documents = json::read(text)?;
    if text.mentions(&["Chipset"]) {
        plain::read(text, &mut documents)?;
    }
    Ok(documents)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::{DisplayAdapter, GB, Os};
    use crate::source::SourceId;

    // Model-written in the program's layouts; the machine is made up.
    const TEXT: &str = "Graphics/Displays:

    Radeon Example:

      Chipset Model: Radeon Example
      Type: GPU
      Bus: PCIe
      VRAM (Total): 4 GB
      Vendor: AMD (0x1002)
      Metal Family: Supported, Metal GPUFamily macOS 2

    Apple M2 Max:

      Chipset Model: Apple M2 Max
      Type: GPU
      Bus: Built-In
      Total Number of Cores: 38
      Vendor: Apple (0x106b)
      Metal Support: Metal 3
      Displays:
        Someone's screen:
          Display Serial Number: SECRET
          Connection Type: Internal
";
    const JSON: &str = r#"{ "SPDisplaysDataType" : [
    { "spdisplays_metalfamily" : "spdisplays_mtlgpufamilymac2", "spdisplays_vendor" : "sppci_vendor_amd",
      "spdisplays_vram" : "4 GB", "sppci_model" : "Radeon Example" },
    { "spdisplays_mtlgpufamilysupport" : "spdisplays_metal3",
      "spdisplays_ndrvs" : [ { "_name" : "A 27\" {screen", "sppci_model" : "SECRET", "n" : 1 } ],
      "spdisplays_vendor" : "sppci_vendor_Apple", "sppci_cores" : "38", "sppci_model" : "Apple M2 Max" }
  ] }"#;

    fn documents(pasted: &str) -> Vec<Document> {
        read(&Text::clean(SourceId::Paste(0), pasted.as_bytes())).unwrap()
    }

    fn adapters(document: &Document) -> Vec<DisplayAdapter> {
        let found = document.host.inventory.clone().unwrap().displays.unwrap();
        found.into_iter().map(|adapter| DisplayAdapter { at: None, ..adapter }).collect()
    }

    fn expected() -> [DisplayAdapter; 2] {
        let named = |model: &str, vendor: &str| DisplayAdapter {
            model: model.into(),
            vendor: Some(vendor.into()),
            ..DisplayAdapter::default()
        };
        [
            DisplayAdapter { memory: Some(4.0 * GB), ..named("Radeon Example", "AMD") },
            DisplayAdapter { cores: Some(38), metal: Some(3), ..named("Apple M2 Max", "Apple") },
        ]
    }

    #[test]
    fn both_forms_survive_damage_to_lines() {
        for sample in [TEXT, JSON] {
            let unindented: String = sample.lines().map(str::trim).collect();
            let prose =
                format!("Mine says:\n{sample}\nVendor: Intel, I think. Total Number of Cores: 2");
            for text in [sample, &unindented, &sample.replace("M2 Max", "M2\nMax"), &prose] {
                let [document] = &documents(text)[..] else { panic!("{text}") };
                assert_eq!(
                    (adapters(document), document.cut_at),
                    (expected().to_vec(), None),
                    "{text}"
                );
                assert_eq!(document.host.machine.os.value(), Some(Os::Macos));
            }
        }
    }

    #[test]
    fn a_cut_gives_no_wrong_fact_and_is_noticed() {
        for sample in [TEXT, JSON] {
            for document in (0..sample.len()).flat_map(|end| documents(&sample[..end])) {
                for (found, whole) in adapters(&document).iter().zip(expected()) {
                    assert!(
                        found.model == whole.model
                            && (found.cores.is_none() || found.cores == whole.cores)
                    );
                    assert!(*found == whole || document.cut_at.is_some());
                }
            }
        }
    }

    #[test]
    fn other_text_is_passed_over() {
        assert!(
            documents("Chipset: B550. Run system_profiler SPDisplaysDataType. Vendor: AMD")
                .is_empty()
        );
    }
}
