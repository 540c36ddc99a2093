package standin

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// advisoriesOf returns the advisories as an ecosystem of OSV has them, the last changed first.
func (w *World) advisoriesOf(ecosystem string) []Advisory {
	w.mu.Lock()
	advisories := slices.Clone(w.advisories)
	w.mu.Unlock()
	digit, known := map[string]string{"npm": "1", "PyPI": "2", "Packagist": "3"}[ecosystem]
	if !known {
		return nil
	}
	for i := range advisories {
		advisories[i].ID += digit
		if ecosystem == "Packagist" {
			advisories[i].Package = "acme/" + advisories[i].Package
		}
	}
	slices.SortStableFunc(advisories, func(a, b Advisory) int { return cmp.Compare(a.Age, b.Age) })
	return advisories
}

func (w *World) record(ecosystem string, a Advisory) object {
	affected := object{"package": object{"ecosystem": ecosystem, "name": a.Package}}
	if len(a.Versions) > 0 {
		affected["versions"] = a.Versions
	} else {
		affected["ranges"] = []object{{"type": "ECOSYSTEM", "events": []object{{"introduced": "0"}}}}
	}
	record := object{"id": a.ID, "modified": w.stamp(a.Age), "affected": []object{affected}}
	if a.Withdrawn {
		record["withdrawn"] = w.stamp(a.Age)
	}
	return record
}

// serveOSV serves all.zip, modified_id.csv and ID.json.
func (w *World) serveOSV(x *exchange) {
	ecosystem := x.request.PathValue("ecosystem")
	records := files{}
	var changes strings.Builder
	for _, a := range w.advisoriesOf(ecosystem) {
		records[a.ID+".json"] = string(encode(w.record(ecosystem, a)))
		changes.WriteString(w.stamp(a.Age) + "," + a.ID + "\n")
	}
	switch file := x.request.PathValue("file"); {
	case records[file] != "":
		x.send("application/json", []byte(records[file]))
	case file == "all.zip" && len(records) > 0:
		x.send("application/zip", records.zip())
	case file == "modified_id.csv" && len(records) > 0:
		x.send("text/csv", []byte(changes.String()))
	default:
		x.notFound()
	}
}

func (w *World) serveQueryBatch(x *exchange) {
	var batch struct {
		Queries []struct {
			Package struct{ Name, Ecosystem string }
			Version string
		}
	}
	if json.NewDecoder(x.request.Body).Decode(&batch) != nil {
		x.fail(http.StatusBadRequest)
		return
	}
	results := []object{}
	for _, q := range batch.Queries {
		result := object{}
		var hits []object
		for _, a := range w.advisoriesOf(q.Package.Ecosystem) {
			if !a.Withdrawn && a.Package == q.Package.Name && (len(a.Versions) == 0 || slices.Contains(a.Versions, q.Version)) {
				hits = append(hits, object{"id": a.ID, "modified": w.stamp(a.Age)})
				result["vulns"] = hits
			}
		}
		results = append(results, result)
	}
	x.sendJSON(object{"results": results})
}
