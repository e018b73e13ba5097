package logo

import (
	"encoding/binary"
	"image"
	"iter"
	"slices"
)

const (
	riffHeaderBytes = 12
	// frameHeaderBytes come before the chunks of an animation's frame.
	frameHeaderBytes = 16
	alphaFlag        = 1 << 4
)

// riffChunks yields the name and the content of each whole chunk.
func riffChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(data) >= 8 {
			size := uint64(binary.LittleEndian.Uint32(data[4:]))
			if size > uint64(len(data)-8) || !yield(string(data[:4]), data[8:8+size]) {
				return
			}
			data = data[min(8+size+size%2, uint64(len(data))):]
		}
	}
}

func riffChunk(name string, content []byte) []byte {
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(content)))
	return slices.Concat([]byte(name), size, content, make([]byte, len(content)%2))
}

// stillWebP makes a file of an animation's first frame, since x/image reads no animation. Any other file stays as it is.
func stillWebP(file []byte) []byte {
	for name, frame := range riffChunks(file[min(len(file), riffHeaderBytes):]) {
		if name != "ANMF" || len(frame) < frameHeaderBytes {
			continue
		}
		size := frame[6:12]
		chunks := frame[frameHeaderBytes:]
		var flags byte
		for name := range riffChunks(chunks) {
			if name == "ALPH" {
				flags = alphaFlag
			}
		}
		header := riffChunk("VP8X", slices.Concat([]byte{flags, 0, 0, 0}, size))
		return riffChunk("RIFF", slices.Concat([]byte("WEBP"), header, chunks))
	}
	return file
}

// widenRange mends a lossy WebP. Its black is 16 and its white 235, and x/image reads them as a JPEG's 0 and 255.
func widenRange(picture image.Image) {
	var planes *image.YCbCr
	switch lossy := picture.(type) {
	case *image.YCbCr:
		planes = lossy
	case *image.NYCbCrA:
		planes = &lossy.YCbCr
	default:
		return
	}
	stretch(planes.Y, 16, 0, 219)
	stretch(planes.Cb, 128, 128, 224)
	stretch(planes.Cr, 128, 128, 224)
}

// stretch moves the value from to the value to, and spreads a span around it over 255.
func stretch(plane []byte, from, to, span float64) {
	var widened [256]byte
	for value := range widened {
		widened[value] = byte(min(255, max(0, to+(float64(value)-from)*255/span+0.5)))
	}
	for i, value := range plane {
		plane[i] = widened[value]
	}
}
