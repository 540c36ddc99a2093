package destructive

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
)

func disks(pass *guard.Pass) {
	for _, change := range pass.Changes() {
		if change.Kind == effects.Write && (isDisk(change.Reached) || isDisk(change.Path.Prefix())) {
			deny(pass, change.Command, "writes to the disk device "+change.Path.String(), leaveIt)
		}
	}
	for command := range pass.OnHost() {
		if formatsDisks(command.Program()) && erases(pass, command) {
			deny(pass, command, "erases or repartitions a disk", leaveIt)
		}
	}
}

func isDisk(path string) bool {
	path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
	if strings.Contains(path, "//./physicaldrive") {
		return true
	}
	name, ok := strings.CutPrefix(path, "/dev/")
	return ok && slices.ContainsFunc([]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "root"},
		func(start string) bool { return strings.HasPrefix(name, start) })
}

func formatsDisks(program string) bool {
	return strings.HasPrefix(program, "mkfs") || strings.HasPrefix(program, "newfs") || guard.Listed(`mke2fs mkswap mkdosfs mkntfs wipefs
		blkdiscard fdisk sfdisk gdisk sgdisk parted cryptsetup diskutil format.com format-volume clear-disk remove-partition`, program) ||
		program == "format"
}

// erases tells the commands of a disk tool that write from those that only look.
func erases(pass *guard.Pass, command *trace.Command) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(command.Args[1:], func(w trace.Word) bool { return guard.Listed(words, strings.ToLower(w.String())) })
	}
	onDisk := slices.ContainsFunc(command.Args[1:], func(w trace.Word) bool {
		return isDisk(effects.Resolve(pass.Host, command, w).Prefix())
	})
	switch command.Program() {
	case "format-volume", "clear-disk", "remove-partition":
		return !has("-whatif")
	case "format", "format.com":
		return slices.ContainsFunc(command.Args[1:], func(w trace.Word) bool { return strings.Index(w.String(), ":") == 1 && w.Size() <= 3 })
	case "diskutil":
		return has("erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat deletecontainer deletevolume")
	case "cryptsetup":
		return onDisk && has("luksformat erase lukserase")
	case "wipefs":
		return onDisk && has("-a --all -af -fa -o --offset") && !has("-n --no-act")
	case "parted":
		return onDisk && has("mklabel mktable mkpart rm resizepart")
	case "fdisk", "sfdisk", "gdisk", "sgdisk":
		return onDisk && !has("-l -lu --list -p --print -d --dump --json -s -v --verify")
	default:
		return onDisk
	}
}
