set terminal @svg size 760, 420
set title 'hll with 16,384 registers: RMS error of 100 sets at each count'
set xlabel 'Different items'
set logscale x
set xtics ('10' 10, '100' 100, '1,000' 1e3, '10,000' 1e4, '100,000' 1e5, '1M' 1e6)
set format y '%g%%'
set yrange [0:*]
set grid ytics linecolor rgb '#dddddd'
set key top left reverse Left
plot for [name in contenders] $data using 2:(y_of(name)) @line, \
	0.81 dashtype 2 linecolor rgb '#666666' title 'the stated 0.81%'
