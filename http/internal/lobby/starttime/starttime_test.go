package starttime

import (
	"strings"
	"testing"
	"time"

	"parlor/domain"
)

func TestStartingTimesAsPeopleSendThem(t *testing.T) {
	want := time.Date(2027, 1, 8, 18, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2027-01-08T18:00:00Z", "2027-01-08T18:00Z", "2027-01-08T18Z", "2027-01-08t18:00:00z", "2027-01-08T18:00:00.000Z",
		"2027-01-08T18:00:00,000000000000Z", "2027-01-08T19:00:00+01:00", "2027-01-08T19:00+0100", "2027-01-08T19:00+01",
		"20270108T180000Z", "20270108T1900+0100", " 2027-01-08 19:00:00 +01:00\n", "2027-01-08 18:00 UTC",
		"2027-01-08T12:30−05:30", "2027-01-09T07:00+13", "2027-01-08T19:00", "2027-01-08\u00a019:00:00",
		"2027-01-08T24:00+06:00", "2027-01-08T19:00+01:00[Europe/Paris]", "2027-01-08T13:00[America/New_York]",
	} {
		if got, err := Parse(text, "Europe/Paris"); err != nil || !got.Equal(want) {
			t.Errorf("%q is %v (%v)", text, got, err)
		}
	}
	if got, _ := Parse("2027-01-08T18:00:00.25Z", ""); got.Sub(want) != 250*time.Millisecond {
		t.Errorf("the fraction was read as %v", got.Sub(want))
	}
}

func TestRefusedStartingTimesSayWhy(t *testing.T) {
	for _, c := range []struct{ text, zone, cause string }{
		{"2027-01-08T18:00", "", "ambiguous"},
		{"2027-01-08T18:00", "Mars/Olympus", "timeZone"},
		{"2027-01-08T18:00", "Local", "timeZone"},
		{"2027-01-08T18:00", "localtime", "timeZone"},
		{"2027-01-08T18:00", "Europe/./Paris", "timeZone"},
		{"2027-10-31T02:30", " europe/paris ", "twice"},
		{"2027-10-31T02:30", "Europe/Paris", "twice"},
		{"2027-03-28T02:30", "Europe/Paris", "skip"},
		{"2027-01-08", "UTC", "ISO 8601"},
		{"01/08/2027 18:00", "UTC", "ISO 8601"},
		{"2027-02-30T18:00Z", "", "exists"},
		{"2027-01-08T24:01Z", "", "exists"},
		{"2027-01-08T18:00[Mars/Olympus]", "UTC", "timeZone"},
		{"2027-01-08T25:00Z", "", "exists"},
		{"2027-01-08T18:60Z", "", "exists"},
		{"2027-01-08T18:00+24", "", "exists"},
		{"0001-01-01T00:00:00Z", "", "exists"},
	} {
		if _, err := Parse(c.text, c.zone); domain.CodeOf(err) != domain.Invalid || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q in %q: %v, want %q", c.text, c.zone, err, c.cause)
		}
	}
}

func FuzzParseStartingTime(f *testing.F) {
	for _, seed := range []string{"2027-01-08T18:00:00.5+01:00", "20270108T1800Z", "2027-10-31 02:30", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Parse(text, "Europe/Paris")
		if err != nil {
			if domain.CodeOf(err) != domain.Invalid {
				t.Fatalf("%q: %v is not a refusal", text, err)
			}
			return
		}
		if got.IsZero() != (strings.TrimSpace(text) == "") {
			t.Fatalf("%q was read as %v", text, got)
		}
		if strict, err := time.Parse(time.RFC3339, text); err == nil && !strict.Equal(got) {
			t.Fatalf("%q is %v, but %v to the standard library", text, got, strict)
		}
	})
}
