package insight

import (
	"cmp"
	"slices"
	"testing"
)

func TestTop(t *testing.T) {
	all := []int{5, 9, 1, 7, 3, 3, 8}
	for n, want := range map[int][]int{1: {1}, 4: {1, 3, 3, 5}, 9: {1, 3, 3, 5, 7, 8, 9}} {
		if got := Top(all, n, cmp.Compare); !slices.Equal(got, want) {
			t.Errorf("the first %d are %v, want %v", n, got, want)
		}
	}
}
