@tool
class_name NpcFile
extends Resource
## A .npc script, for [member NpcWorld.files].
##
## It stands for the file at its [member Resource.resource_path]. A world reads that file itself,
## so it always gets the latest text.
