<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use DateTimeInterface;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\Column\PhpBackend;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\Floe\DSL\to_floe;

/** One seeded case: a source, a pipeline and an ending. */
final class Scenario
{
    /** Significant digits to which aggregated floats must agree. */
    private const SUMMED_DIGITS = 11;

    private readonly Part $source;
    private readonly RandomPipeline $pipeline;
    private readonly string $ending;
    private int $runs = 0;

    public function __construct(
        private readonly int $seed,
        private readonly string $directory,
    ) {
        $dice = new Dice($seed);
        $values = new RandomValues($dice, extreme: $dice->chance(70));
        $this->source = (new RandomSource($dice, $values, $directory))->make();
        $this->pipeline = new RandomPipeline($dice, $values, $this->reference());
        $this->ending = $dice->pick([
            'fetch',
            'fetch',
            'stream',
            'count',
            $dice->pick(['to_json_lines', 'to_json_lines', 'to_json', 'to_floe']),
            'to_csv',
            'to_csv',
            extension_loaded('flow_php') ? 'to_parquet' : 'fetch',
        ]);
    }

    public function toString(): string
    {
        return (
            "Repeat with FLOW_PARITY_SEED={$this->seed} FLOW_PARITY_CASES=1\n{$this->source->text}\n    "
            . $this->pipeline->toString($this->reference())
            . "\nending in {$this->ending}"
        );
    }

    /** All that a user could see of a run, as plain data. It has the key `error` if the run failed. */
    public function outcome(ConfigBuilder $config): array
    {
        $outcome = [];

        try {
            // A pivot reads the source while the frame is being built.
            $frame = $this->pipeline->apply(data_frame($config)->read($this->source->value));
            $outcome['schema'] = $frame->schema()->toString();

            if ($this->ending === 'stream') {
                // Keeps the rows that come before an error.
                foreach ($frame->getEachAsArray() as $row) {
                    $outcome['rows'][] = $this->plain($row);
                }

                return $outcome;
            }

            $outcome['result'] = match ($this->ending) {
                'fetch' => $this->plain($frame->fetch()->toArray()),
                'count' => $frame->count(),
                'to_csv' => $this->written($frame),
                'to_json_lines' => $this->stored($frame, to_json_lines(...)),
                'to_json' => $this->stored($frame, to_json(...)),
                'to_floe' => $this->stored($frame, to_floe(...)),
                'to_parquet' => $this->throughParquet($frame),
            };
        } catch (Exception $failure) {
            $outcome['error'] = [$failure::class, $failure->getMessage()];
        }

        return $outcome;
    }

    private function reference(): DataFrame
    {
        return data_frame(config_builder()->backend(new PhpBackend()))->read($this->source->value);
    }

    /** The bytes written, unless they hold float sums, which may differ in their last digits. */
    private function stored(DataFrame $frame, Closure $loader): string|bool
    {
        $path = "{$this->directory}/output.stored";
        is_file($path) && unlink($path);
        $frame->write($loader($path))->run();

        return is_file($path) && !$this->pipeline->sumsFloats ? file_get_contents($path) : is_file($path);
    }

    /** Always at one path, since errors name it. */
    private function throughParquet(DataFrame $frame): ?array
    {
        $path = "{$this->directory}/output.parquet";
        is_file($path) && unlink($path);
        $frame->write(to_parquet($path))->run();

        return is_file($path) ? $this->plain(data_frame()->read(from_parquet($path))->fetch()->toArray()) : null;
    }

    private function written(DataFrame $frame): ?string
    {
        $path = "{$this->directory}/output-" . $this->runs++ . '.csv';
        $frame->write(to_csv($path))->run();
        $bytes = is_file($path) ? file_get_contents($path) : null;

        return $bytes === null || !$this->pipeline->sumsFloats
            ? $bytes
            : preg_replace_callback(
                '/\d+\.\d+(?:e[+-]\d+)?/',
                fn(array $number) => $this->plain((float) $number[0]),
                $bytes,
            );
    }

    /** Text for what `===` would misjudge: NaN, the sign of zero and objects. */
    private function plain(mixed $value): mixed
    {
        return match (true) {
            is_array($value) => array_map($this->plain(...), $value),
            is_float($value) => 'float '
                . (
                    $this->pipeline->sumsFloats && is_finite($value) && $value !== 0.0
                        ? sprintf('%.*h', self::SUMMED_DIGITS, $value)
                        : var_export($value, true)
                ),
            $value instanceof DateTimeInterface => $value->format('Y-m-d H:i:s.u e P'),
            is_object($value) => serialize($value),
            default => $value,
        };
    }
}
