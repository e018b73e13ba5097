package index

import (
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/projections/internal/party"
)

// BenchmarkList compares a page of a log of 40,000 matches with one of 1,000,
// and times a search that finds nothing, which is the slowest page there is.
func BenchmarkList(b *testing.B) {
	fill := func(thousands int) *party.Party {
		p := party.New(b, 1)
		for range thousands {
			var requests []engine.Request
			for range 1000 {
				to := engine.OrNew(ducks.Kind, domain.Env{Now: p.Time, Rand: p.Rand}.NewID())
				create := ducks.Create{Setup: match.Setup{Name: "Friday draw"}, Pace: ducks.DefaultPace}
				requests = append(requests, engine.Request{To: to, Command: create}, engine.Request{To: to, By: party.Admin, Command: match.Cancel{}})
			}
			p.Send(time.Second, requests...)
		}
		return p
	}
	took := func(p *party.Party, q Query) float64 {
		began := time.Now()
		if page, err := New(p.Log(), party.Games).List(b.Context(), q); err != nil || page.Next == "" {
			b.Fatal(page, err)
		}
		return time.Since(began).Seconds() * 1000
	}
	small := fill(1)
	large := fill(40)
	var ofSmall, ofLarge, miss float64
	for b.Loop() {
		miss += took(large, Query{Search: "saturday"})
		ofSmall += took(small, Query{})
		ofLarge += took(large, Query{})
	}
	b.ReportMetric(ofLarge/float64(b.N), "page-ms")
	b.ReportMetric(ofLarge/ofSmall, "large/small")
	b.ReportMetric(miss/float64(b.N), "miss-ms")
	b.ReportMetric(0, "ns/op")
}
