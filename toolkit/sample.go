package toolkit

import (
	"math"

	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
)

// population is a size distribution of one material.
type population struct {
	cells       []cell
	whole       bool      // no slot should straddle two cells
	composition []float64 // kg of each species per m³ of particle
	charge      float64
}

// cell holds particles spread evenly in the logarithm of their volume.
type cell struct {
	number float64
	volume float64 // the smallest
	span   float64 // ln of the largest over the smallest
}

func newCell(number, smallest, largest float64) cell {
	return cell{number, smallest, math.Log(largest / smallest)}
}

// meanVolume is that of the particles between two fractions of the cell.
func (c cell) meanVolume(from, to float64) float64 {
	return c.volume * math.Exp(c.span*from) / formulas.ContinuumEnhancement(-c.span*(to-from)) // (eˣ - 1)/x
}

func (p population) totals() (number, volume float64) {
	for _, c := range p.cells {
		number, volume = number+c.number, volume+c.number*c.meanVolume(0, 1)
	}
	return number, volume
}

func histogram(bins []scanRow, volumeOf func(float64) float64) population {
	p := population{whole: true}
	for _, bin := range bins {
		if bin.Number > 0 {
			p.cells = append(p.cells, newCell(bin.Number, volumeOf(bin.Low), volumeOf(bin.High)))
		}
	}
	return p
}

// lognormal cuts a mode into fine cells, which leave out 1e-16 of its number and of its mass.
func lognormal(m Mode, volumeOf func(float64) float64) (p population) {
	const cells, reach = 1024, 8.2
	sigma := math.Log(m.GSD)
	if m.Number == 0 {
		return p
	}
	if sigma == 0 {
		return population{cells: []cell{{number: m.Number, volume: volumeOf(m.Diameter)}}}
	}
	width := (2*reach + 3*sigma) / cells
	between := func(lo, hi float64) float64 { // The normal distribution, from the tail that keeps its digits.
		side := math.Copysign(1/math.Sqrt2, lo)
		return math.Abs(math.Erfc(side*lo)-math.Erfc(side*hi)) / 2
	}
	smallest := volumeOf(m.Diameter * math.Exp(-reach*sigma))
	for k := range cells {
		z := -reach + float64(k)*width
		largest := volumeOf(m.Diameter * math.Exp((z+width)*sigma))
		c := newCell(m.Number*between(z, z+width), smallest, largest)
		// Number slopes across the cell, which shifts its mean volume.
		third := math.Exp(4.5*sigma*sigma-3*sigma*z) * between(z-3*sigma, z+width-3*sigma) / between(z, z+width)
		c.volume *= math.Pow(third/cell{volume: 1, span: 3 * sigma * width}.meanVolume(0, 1), c.span/(3*sigma*width))
		p.cells, smallest = append(p.cells, c), largest
	}
	return p
}

// sample fills slots, from first on, with the populations. Each gets slots for its share
// of the number plus its share of the volume, and spends them on its cells likewise.
func sample(populations []population, to *aerosol.Particles, first, slots int) {
	numbers, volumes := make([]float64, len(populations)), make([]float64, len(populations))
	for i, p := range populations {
		numbers[i], volumes[i] = p.totals()
	}
	for i, quota := range apportion(numbers, volumes, slots, true) {
		populations[i].sample(to, first, int(quota))
		first += int(quota)
	}
}

// apportion shares out slots by number and volume together: if whole, in whole slots and one at least.
func apportion(numbers, volumes []float64, slots int, whole bool) []float64 {
	var number, volume, reached, given float64
	for i := range numbers {
		number, volume = number+numbers[i], volume+volumes[i]
	}
	quotas := make([]float64, len(numbers))
	for i := range quotas {
		share := (numbers[i]/number + volumes[i]/volume) / 2
		quotas[i] = share * float64(slots)
		if whole {
			reached += share * float64(slots-len(quotas))
			quotas[i], given = 1+math.Round(reached)-given, math.Round(reached)
		}
	}
	return quotas
}

// sample lays the cells end to end, each as long as its quota, and gives each slot
// one unit of that line: the particles in it, at their mean volume.
func (p population) sample(to *aerosol.Particles, first, slots int) {
	numbers, volumes := make([]float64, len(p.cells)), make([]float64, len(p.cells))
	for i, c := range p.cells {
		numbers[i], volumes[i] = c.number, c.number*c.meanVolume(0, 1)
	}
	var slot int
	var reached, number, volume float64
	emit := func() {
		i := first + slot
		to.Number[i], to.Charge[i] = number, p.charge
		for s, density := range p.composition {
			to.Mass[s*to.Stride+i] = density * volume / number
		}
		slot, number, volume = slot+1, 0, 0
	}
	for k, quota := range apportion(numbers, volumes, slots, p.whole && slots >= len(p.cells)) {
		for c, from := p.cells[k], 0.0; from < 1; {
			end := 1.0
			if slot < slots-1 {
				end = min(1, max(from, (float64(slot+1)-reached)/quota))
			}
			part := end - from
			if math.Abs(part*quota-1) < 1e-15*float64(slots) { // A whole slot. Without rounding, equal weights stay equal.
				part = 1 / quota
			}
			number += c.number * part
			volume += c.number * part * c.meanVolume(from, end)
			if from = end; end < 1 {
				emit()
			}
		}
		reached += quota
	}
	emit()
}
