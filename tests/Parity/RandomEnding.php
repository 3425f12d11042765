<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Runtime\Metrics\Report;
use Flow\ETL\Values\Rows;
use Generator;

/** The trigger of a scenario, and what a user sees of its result. */
final class RandomEnding
{
    private readonly string $trigger;

    /** @var list<Part> */
    private readonly array $arguments;

    private readonly ?Part $loader;

    public function __construct(
        Dice $dice,
        private readonly RandomPipeline $pipeline,
        Outputs $outputs,
    ) {
        $columns = RandomValues::partitionColumns($pipeline->schema);
        $ending = $dice->pick([
            ...[
                'getIterator',
                'fetch',
                'fetch',
                'count',
                'toArray',
                'getEachAsArray',
                'get',
                'getAsArray',
                'forEach',
                'analyze',
                'analyze',
            ],
            ...['file', 'file', 'file', 'file', 'file', $pipeline->sumsFloats ? 'fetch' : 'display'],
        ]);
        $this->loader = $ending === 'file' ? $outputs->file($columns) : null;
        $this->trigger = $ending === 'file' || $ending === 'analyze' ? 'run' : $ending;
        $this->arguments = $ending === 'analyze' ? [$this->analyze($dice, $columns)] : [];
    }

    public function toString(): string
    {
        return (
            ($this->loader === null ? '' : Part::callText('write', [$this->loader]))
            . Part::callText($this->trigger, $this->arguments)
        );
    }

    /** @param array $seen is added to piece by piece, so that it keeps the rows that come before an error */
    public function run(DataFrame $frame, array &$seen): void
    {
        $frame = $this->loader === null ? $frame : $frame->write($this->loader->value);
        $see = function (mixed $result) use (&$seen): void {
            $seen[] = Plain::of(match (true) {
                $result instanceof Rows => $result->toArray(),
                $result instanceof Report => self::repeatable($result),
                default => $result,
            }, $this->pipeline->sumsFloats);
        };
        $result = $frame->{$this->trigger}(
            ...$this->trigger === 'forEach' ? [$see] : array_column($this->arguments, 'value'),
        );

        foreach ($result instanceof Generator ? $result : [$result] as $piece) {
            $see($piece);
        }
    }

    private function analyze(Dice $dice, array $columns): Part
    {
        $analyze = Part::dsl('analyze')->then('withSchema');
        $analyze = $dice->chance(50) ? $analyze->then('withSourceStatistics') : $analyze;

        // These show every bit of a float.
        return $this->pipeline->sumsFloats
            ? $analyze
            : $analyze->then('withColumnStatistics')->then(
                'withDatasetHash',
                Part::constant($columns === [] || $dice->chance(50) ? [] : [$dice->pick($columns)]),
            );
    }

    /** Without time and memory, and without the rows read, which a limit or a pushed filter may cut anywhere. */
    private static function repeatable(Report $report): array
    {
        $all = $report->normalize();

        return [
            $all['statistics']['total_rows'],
            $all['statistics']['skipped_rows'],
            $all['statistics']['columns'],
            $all['schema'],
            $all['dataset_hash'],
            array_map(static fn(array $source) => array_diff_key($source, ['rows' => true]), $all['sources'] ?? []),
        ];
    }
}
