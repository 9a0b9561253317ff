using UnrealBuildTool;

public class Maniple : ModuleRules
{
	public Maniple(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;

		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "AIModule", "GameplayTags", "NavigationSystem" });

		// Modules that use this one see the library's headers, but only this one links its archive.
		PublicIncludePathModuleNames.Add("ManipleLibrary");
		PrivateDependencyModuleNames.Add("ManipleLibrary");
	}
}
