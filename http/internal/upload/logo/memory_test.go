package logo

import (
	"bytes"
	"image"
	"runtime"
	"testing"
)

// progressiveJPEG is grey all over, with a channel at full size for each letter.
func progressiveJPEG(side int, channels string) []byte {
	segment := func(marker byte, content ...byte) []byte {
		return append([]byte{0xff, marker, 0, byte(len(content) + 2)}, content...)
	}
	frame := []byte{8, byte(side >> 8), byte(side), byte(side >> 8), byte(side), byte(len(channels))}
	scan := []byte{byte(len(channels))}
	for _, channel := range []byte(channels) {
		frame = append(frame, channel, 0x11, 0)
		scan = append(scan, channel, 0)
	}
	return bytes.Join([][]byte{
		{0xff, 0xd8},
		segment(0xee, []byte("Adobe\x00\x64\x00\x00\x00\x00\x00")...),
		segment(0xdb, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...)...),
		segment(0xc2, frame...),
		segment(0xc4, append([]byte{0, 1}, make([]byte, 16)...)...),
		segment(0xda, append(scan, 0, 0, 0)...),
		make([]byte, len(channels)*side*side/64/8),
		{0xff, 0xd9},
	}, nil)
}

func TestTheCostliestPicturesFitTheMemory(t *testing.T) {
	const side = 1024
	for name, c := range map[string]struct {
		file       []byte
		mostPixels uint64
	}{
		"progressive RGB":  {progressiveJPEG(side, "RGB"), maxPixels},
		"progressive CMYK": {progressiveJPEG(side, "CMYK"), maxCMYKPixels},
		"16 bits":          {asPNG(image.NewNRGBA64(image.Rect(0, 0, side, side))), maxPixels},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode(t.Context(), c.file)
		runtime.ReadMemStats(&after)
		atMostPixels := (after.TotalAlloc - before.TotalAlloc) * c.mostPixels / (side * side)
		if err != nil || atMostPixels > maxMemory {
			t.Errorf("%s would take %d MiB: %v", name, atMostPixels>>20, err)
		}
	}
}
