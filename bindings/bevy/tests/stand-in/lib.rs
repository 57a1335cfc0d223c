//! Stands in for the `bevy` crate when `.ci/bevy` runs the manual's code.

pub use bevy_ecs as ecs;

pub mod prelude {
    pub use bevy_app::prelude::*;
    pub use bevy_asset::prelude::*;
    pub use bevy_ecs::prelude::*;
    pub use bevy_time::prelude::*;

    pub struct DefaultPlugins;

    impl Plugin for DefaultPlugins {
        fn build(&self, app: &mut App) {
            app.add_plugins((
                TaskPoolPlugin::default(),
                bevy_time::TimePlugin,
                bevy_app::ScheduleRunnerPlugin::default(),
                AssetPlugin::default(),
            ));
        }
    }
}
