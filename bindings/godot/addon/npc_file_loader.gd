@tool
class_name NpcFileLoader
extends ResourceFormatLoader
## Makes each .npc file an [NpcFile].


func _get_recognized_extensions() -> PackedStringArray:
	return ["npc"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension() == "npc" else ""


func _get_resource_script_class(path: String) -> String:
	return "NpcFile" if path.get_extension() == "npc" else ""


func _load(path: String, _original: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	# By its path, as the editor may load this script before it knows the names of classes.
	return preload("npc_file.gd").new()
