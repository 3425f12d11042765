<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\JoinRules;

use function Flow\ETL\DSL\config_builder;

/** Random queries with several joins give the same rows, in the same order, whichever of the rules plan them. */
final class JoinGraphTest extends FlowTestCase
{
    public function test_no_rule_changes_a_result_or_an_error(): void
    {
        $plans = '';

        foreach ($this->queries() as $seed => $query) {
            $dice = new Dice($seed);
            $inPhp = static fn(Optimizer $rules): array => self::outcome($query->frame(
                config_builder()->backend(new PhpBackend())->optimizer($rules),
            ));
            $expected = $inPhp(Optimizer::default()->without(...JoinRules::ALL));
            $asWritten = $inPhp(new Optimizer());

            // A filter that has moved may skip the row that a run as written fails on.
            if (!array_key_exists('error', $asWritten)) {
                self::assertSame($asWritten, $expected, "FLOW_PARITY_SEED={$seed}");
            }

            foreach ([JoinRules::from(0), JoinRules::from(0)->without($dice->pick(JoinRules::ALL))] as $rules) {
                $config = self::config()
                    ->optimizer($rules)
                    ->threads($dice->pick([1, 4]))
                    ->morselRows($dice->pick([2, 7, 16_384]));
                $frame = $query->frame($config);
                $plan = $frame->explain()->toString();
                $plans .= $plan;

                self::assertSame($expected, self::outcome($frame), "FLOW_PARITY_SEED={$seed}\n{$plan}");
            }
        }

        foreach (getenv('FLOW_PARITY_CASES') === false
            ? ['Key filter', 'Build side: left', 'left row', 'Computed once']
            : [] as $line) {
            self::assertGreaterThan(4, substr_count($plans, $line), $line);
        }
    }

    public function test_a_small_budget_changes_only_the_order(): void
    {
        foreach ($this->queries() as $seed => $query) {
            $frame = $query->frame(
                self::config()
                    ->optimizer(JoinRules::from(0))
                    ->morselRows(7)
                    ->maxMemory((new Dice($seed))->pick([600, 3000, 20_000])),
                true,
            );
            $expected = $query->frame(
                self::config()->optimizer(Optimizer::default()->without(...JoinRules::ALL)),
                true,
            );

            self::assertSame(self::unordered($expected), self::unordered($frame), "FLOW_PARITY_SEED={$seed}");
        }
    }

    /** @return iterable<int, RandomJoinGraph> */
    private function queries(): iterable
    {
        [$first, $tables] = [(int) getenv('FLOW_PARITY_SEED'), new RandomTables($this->path())];
        $cases = (int) getenv('FLOW_PARITY_CASES');

        for ($seed = $first; $seed < ($first + ($cases > 0 ? $cases : 100)); $seed++) {
            yield $seed => new RandomJoinGraph($seed, $tables);
        }
    }

    private static function outcome(DataFrame $frame): array
    {
        try {
            $rows = $frame->fetch();

            return ['schema' => $rows->schema()->toString(), 'rows' => array_map(json_encode(...), $rows->toArray())];
        } catch (EvaluationException $failure) {
            return ['error' => $failure->getMessage()];
        }
    }

    private static function unordered(DataFrame $frame): array
    {
        $rows = self::outcome($frame)['rows'] ?? ['an error'];
        sort($rows);

        return $rows;
    }
}
