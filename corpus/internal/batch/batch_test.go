package batch

import (
	"testing"

	"curfew/corpus/internal/oracletest"
)

func TestEveryProductionIsGenerated(t *testing.T) {
	oracletest.CheckProductions(t, oracletest.Load(t, Cmd), 2000)
}

func TestRound(t *testing.T) {
	oracletest.NeedWine(t)
	oracletest.CheckRound(t, oracletest.Load(t, Cmd), 100, 85)
}

func TestBrokenRulesAreCaught(t *testing.T) {
	oracletest.NeedWine(t)
	oracletest.CheckBreaks(t, oracletest.Load(t, Cmd), 20, oracletest.Break{Rule: "a batch file is read", Pattern: `disk`, Replacement: "other"})
}
