//! A script, a sheet or a translation, as an asset.
//!
//! Each file is an asset of its own, rather than a part of the script that includes it. So Bevy
//! also watches a file that is missing, and applies its own rule on paths outside the asset folder.

use std::io;
use std::sync::Arc;

use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::{
    Asset, AssetLoadError, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext,
    LoadState,
};
use bevy_reflect::TypePath;

/// The bytes of a file that npc reads: a script, a CSV sheet or a `.po` translation.
#[derive(Asset, TypePath, Debug)]
pub struct NpcFile(Arc<[u8]>);

impl NpcFile {
    /// The file as it was saved. The library decodes it.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

#[derive(TypePath)]
pub(crate) struct NpcFileLoader;

impl AssetLoader for NpcFileLoader {
    type Asset = NpcFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<NpcFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NpcFile(bytes.into()))
    }

    fn extensions(&self) -> &[&str] {
        &["npc"]
    }
}

/// What reading a file gave. Unlike an `io::Error`, its error can be cloned.
pub(crate) type Contents = Result<Arc<[u8]>, (io::ErrorKind, String)>;

/// A file that the scripts have asked for.
pub(crate) struct WatchedFile {
    handle: Handle<NpcFile>,
    /// `None` until the first read ends.
    pub contents: Option<Contents>,
}

impl WatchedFile {
    pub fn open(path: &str, server: &AssetServer) -> Self {
        let refused = |reason: String| WatchedFile {
            handle: Handle::default(),
            contents: Some(Err((io::ErrorKind::InvalidInput, reason))),
        };
        match AssetPath::try_parse(path).map(|path| server.load(path.into_owned())) {
            Err(error) => refused(error.to_string()),
            // This is how the server refuses a path. No read would ever end.
            Ok(handle) if handle == Handle::default() => {
                refused("it is not inside the asset folder".into())
            }
            Ok(handle) => WatchedFile { handle, contents: None },
        }
    }

    /// Takes the newest contents, and says whether they differ from the last.
    pub fn refresh(&mut self, assets: &Assets<NpcFile>, server: &AssetServer) -> bool {
        let newest = match (assets.get(&self.handle), &self.contents) {
            (Some(file), Some(Ok(known))) if Arc::ptr_eq(&file.0, known) => return false,
            (Some(file), _) => Ok(file.0.clone()),
            (None, Some(_)) => return false,
            (None, None) => match server.load_state(&self.handle) {
                LoadState::Failed(error) => Err((kind_of(&error), error.to_string())),
                _ => return false,
            },
        };
        self.contents.replace(newest) != self.contents
    }
}

fn kind_of(error: &AssetLoadError) -> io::ErrorKind {
    match error {
        AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => io::ErrorKind::NotFound,
        _ => io::ErrorKind::Other,
    }
}
