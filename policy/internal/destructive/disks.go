package destructive

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
)

func disks(pass *guard.Pass) {
	for _, change := range pass.Changes() {
		if change.Kind == effects.Write && (isDisk(change.Reached) || isDisk(change.Path.Prefix())) {
			deny(pass, change.Command, "writes to the disk device "+change.Path.String(), leaveIt)
		}
	}
	for command := range pass.OnHost() {
		if erases(pass, command) {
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

// diskWriters erase a disk if they are given one.
var diskWriters = usage.Forms{
	{Programs: "mke2fs", Options: "unless,n"},
	{Programs: "mkfs mkswap mkdosfs mkntfs newfs blkdiscard"},
	{Programs: "wipefs", Options: "needs,all,a,offset,o unless,no-act,n"},
	{Programs: "badblocks", Options: "needs,w"},
	{Programs: "fdisk gdisk sfdisk", Options: "unless,list,l,x,dump,d,json,J,s,verify,V,no-act"},
	{Programs: "sgdisk", Options: "needs,zap,z,zap-all,Z,clear,o,new,n,delete,d,load-backup,l unless,pretend,P"},
	{Programs: "parted", Verbs: "**,mklabel **,mktable **,mkpart **,rm **,resizepart"},
	{Programs: "cryptsetup", Verbs: "**,luksformat **,erase **,lukserase"},
	{Programs: "nvme", Verbs: "format sanitize"},
	{Programs: "ddrescue", Verbs: "*,/dev/*"},
}

// diskErasers have their own names for disks.
var diskErasers = usage.Forms{
	{Programs: "diskutil", Verbs: "**,erasedisk **,erasevolume zerodisk randomdisk secureerase partitiondisk reformat apfs,delete*"},
	{Programs: "format format.com", Verbs: `**,?: **,?:\\`},
	{Programs: "format-volume clear-disk remove-partition", Options: "unless,WhatIf,whatif", OneDash: true},
}

// diskTool gives one name to the programs that make each kind of file system.
func diskTool(program string) string {
	switch {
	case strings.HasPrefix(program, "mkfs.ext"):
		return "mke2fs"
	case strings.HasPrefix(program, "mkfs"):
		return "mkfs"
	case strings.HasPrefix(program, "newfs"):
		return "newfs"
	default:
		return program
	}
}

func erases(pass *guard.Pass, command *trace.Command) bool {
	name, args := usage.Tool(command)
	isDevice := func(w trace.Word) bool { return isDisk(effects.Resolve(pass.Host, command, w).Prefix()) }
	return diskErasers.Fit(name, args) || diskWriters.Fit(diskTool(name), args) && slices.ContainsFunc(args, isDevice)
}
