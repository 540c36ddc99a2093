package remote

import (
	"strings"

	"curfew/expand/trace"
	"curfew/policy/internal/usage"
)

// The options that take a value in the clients of clouds and clusters.
const (
	AWSOptions = `region= profile= output= endpoint-url= query= color= cli-read-timeout= acl= exclude= include= storage-class=
		content-type= cache-control= metadata= sse=~ unless,dryrun `
	KubeOptions = `namespace,n= context= kube-context= kubeconfig= cluster= user= server,s= as= filename,f= kustomize,k= selector,l=
		output,o= grace-period= timeout= `
	cloudOptions   = "project= account= profile= subscription= name,n= h= "
	managerOptions = "workspace,w= filter,F= prefix= dir,C= cwd= directory= registry= "
)

var mailings = usage.Forms{
	{Programs: "aws", Verbs: "ses,send-*email sesv2,send-*email", Options: AWSOptions},
}

var deletes = usage.Forms{
	{Programs: "aws", Verbs: "s3,rm s3,rb *,delete-* *,batch-delete-* *,terminate-*", Options: AWSOptions},
	{Programs: "kubectl oc helm", Verbs: "delete uninstall", Options: KubeOptions},
	{Programs: "gcloud az doctl flyctl fly", Verbs: "**,delete **,delete-batch **,destroy storage,rm", Options: cloudOptions},
	{Programs: "gsutil", Verbs: "rm rb", Options: cloudOptions},
	{Programs: "gh glab", Verbs: "*,delete *,delete-asset", Options: "repo,R="},
	{Programs: "npm pnpm", Verbs: "unpublish", Options: managerOptions},
}

var uploads = usage.Forms{
	{Programs: "aws", Verbs: "s3api,put-object s3api,upload-part sns,publish sqs,send-message*", Options: AWSOptions},
	{Programs: "az", Verbs: "storage,**,upload*", Options: cloudOptions},
	{Programs: "gh", Verbs: "gist,create release,create release,upload", Options: "repo,R="},
	{Programs: "npm pnpm yarn bun deno jsr uv poetry pdm hatch flit cargo", Verbs: "publish npm,publish", Options: managerOptions},
	{Programs: "twine", Verbs: "upload"},
	{Programs: "docker podman gem helm dotnet", Verbs: "push image,push compose,push nuget,push", Options: "context,c= host,H= file,f="},
}

var bucketCopies = usage.Forms{
	{Programs: "aws", Verbs: "s3,cp s3,mv s3,sync", Options: AWSOptions},
	{Programs: "gcloud gsutil", Verbs: "cp mv rsync storage,cp storage,mv storage,rsync", Options: cloudOptions},
}

// service reads the clients of clouds and registries.
func service(program string, args []trace.Word) []Effect {
	if mailings.Fit(program, args) {
		return []Effect{{Kind: Mail, Count: recipients(args)}}
	}
	if line, ok := deletes.Read(program, args); ok {
		effect := Effect{Kind: Delete, Sweeping: line.Has("recursive", "r", "R", "all") || hasAny(line.Operands, "rb")}
		if program == "kubectl" || program == "oc" {
			effect.Count = objects(line.Operands[1:])
		}
		return []Effect{effect}
	}
	if uploads.Fit(program, args) {
		return []Effect{{Kind: Upload}}
	}
	line, ok := bucketCopies.Read(program, args)
	switch {
	case !ok || !IsPath(line.Operands[len(line.Operands)-1]):
		return nil
	case line.Has("delete", "d", "delete-unmatched-destination-objects"):
		return []Effect{{Kind: Upload}, {Kind: Delete, Sweeping: true}}
	default:
		return []Effect{{Kind: Upload}}
	}
}

// objects counts what kubectl is given as "pod a b" or as "pod/a pod/b".
func objects(operands []trace.Word) int {
	if len(operands) > 0 && !strings.Contains(operands[0].String(), "/") {
		return len(operands) - 1
	}
	return len(operands)
}
