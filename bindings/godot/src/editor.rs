//! The editor's part: it lists .npc files, and exports what they include.

use std::collections::BTreeSet;

use godot::classes::{
    EditorExportPlugin, EditorPlugin, GDScript, IEditorExportPlugin, IEditorPlugin,
    ResourceFormatLoader, ResourceLoader,
};
use godot::prelude::*;
use npc::World;

use crate::files::Files;

/// The editor turns an extension's plugin on by itself.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct NpcEditorPlugin {
    export: Option<Gd<NpcExport>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for NpcEditorPlugin {
    fn enter_tree(&mut self) {
        // Godot finds the loader only after its first scan of a project, which would miss each .npc file.
        match try_load::<GDScript>("res://addons/npc/npc_file_loader.gd") {
            Ok(mut script) => {
                let loader: Gd<ResourceFormatLoader> = script.instantiate(&[]).to();
                ResourceLoader::singleton().add_resource_format_loader(&loader);
            }
            Err(error) => godot_error!("npc must be in res://addons/npc: {error}"),
        }
        let export = NpcExport::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

/// Godot does not know of includes, and of a CSV file it exports only the translations.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct NpcExport {
    added: BTreeSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for NpcExport {
    fn get_name(&self) -> GString {
        "npc".into()
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        let (path, mut files) = (path.to_string(), Files::default());
        if !path.ends_with(".npc") {
            return;
        }
        // Checking reads every include and sheet, and runs nothing.
        World::builder().file(&path).loader(|path| files.include(&[], path)).check();
        self.base_mut().skip();
        for (path, bytes) in files.found() {
            if self.added.insert(path.clone()) {
                self.base_mut().add_file(&path, &PackedByteArray::from(bytes), false);
            }
        }
    }

    fn export_end(&mut self) {
        self.added.clear();
    }

    // Godot requires these, and calls them only for a plugin that asks to customise.
    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
