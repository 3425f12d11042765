<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\JoinRules;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\config_builder;

/**
 * Random pipelines over random data must give the same outcome however they are run.
 * FLOW_PARITY_SEED sets the first seed and FLOW_PARITY_CASES the number of seeds.
 */
final class ParityTest extends FlowTestCase
{
    public static function seeds(): iterable
    {
        $first = (int) getenv('FLOW_PARITY_SEED');
        $cases = (int) getenv('FLOW_PARITY_CASES');

        for ($seed = $first; $seed < ($first + ($cases > 0 ? $cases : Dice::DEFAULT_SEEDS)); $seed++) {
            yield "seed {$seed}" => [$seed];
        }
    }

    public static function halfOfTheSeeds(): array
    {
        $seeds = iterator_to_array(self::seeds());

        return array_slice($seeds, 0, intdiv(count($seeds) + 1, 2));
    }

    /** @dataProvider seeds */
    #[DataProvider('seeds')]
    public function test_both_backends_give_the_same_rows_schemas_and_errors(int $seed): void
    {
        self::requireExtension();
        self::assertBackendsAgree(new Scenario($seed, $this->path()), $seed);
    }

    /** @dataProvider halfOfTheSeeds */
    #[DataProvider('halfOfTheSeeds')]
    public function test_both_backends_reject_the_same_rows_and_tell_the_handler_the_same(int $seed): void
    {
        self::requireExtension();
        self::assertBackendsAgree(new Scenario($seed, $this->path(), hasBadRows: true), $seed);
    }

    /** @dataProvider seeds */
    #[DataProvider('seeds')]
    public function test_the_optimizer_changes_no_result(int $seed): void
    {
        $scenario = new Scenario($seed, $this->path());
        $plain = $scenario->outcome(self::config()->morselRows(7)->optimizer(new Optimizer()));
        $optimized = $scenario->outcome(self::config()->morselRows(7)->optimizer(JoinRules::from(0)));

        // A pivot reads its values before there is a schema, and the optimizer may skip the bad cell there too.
        if (!array_key_exists('schema', $plain) && ($plain['error'][0] ?? null) === CorruptedRecordException::class) {
            self::assertStringContainsString('discover_pivot_values', $scenario->toString());

            return;
        }

        // The optimizer may skip the very cell or row that a run as written fails on, but the plan must bind alike.
        // Under a handler, that failure costs rows instead.
        $mayHaveFailed =
            array_key_exists('error', $plain)
            || $scenario->pipeline->uses('skip_rows_handler', 'ignore_error_handler', 'Listener');

        if ($mayHaveFailed && array_key_exists('schema', $plain)) {
            self::assertSame($plain['schema'], $optimized['schema'] ?? null, $scenario->toString());

            return;
        }

        self::assertSame($plain, $optimized, $scenario->toString());
    }

    /** @dataProvider seeds */
    #[DataProvider('seeds')]
    public function test_both_backends_give_the_same_for_each_scalar_function(int $seed): void
    {
        self::requireExtension();
        $case = new FunctionCase($seed);

        foreach ($case->calls as $call) {
            self::assertSame(
                $case->outcome($call, config_builder()->backend(new PhpBackend())),
                $case->outcome($call, config_builder()->backend(new RustBackend())->threads(1)->morselRows(5)),
                "Repeat with FLOW_PARITY_SEED={$seed} FLOW_PARITY_CASES=1\n{$call->text}",
            );
        }
    }

    private static function assertBackendsAgree(Scenario $scenario, int $seed): void
    {
        $expected = $scenario->outcome(config_builder()->backend(new PhpBackend()));

        $comparable = static fn(array $outcome) => (
            self::failsByBatch($scenario, $expected)
                ? [array_key_exists('error', $outcome), $outcome['files']]
                : $outcome
        );

        foreach ([[1, 7], [4, 1 + ($seed % 5)], [4, 16_384]] as [$threads, $morselRows]) {
            $actual = $scenario->outcome(
                config_builder()->backend(new RustBackend())->threads($threads)->morselRows($morselRows),
            );

            self::assertSame(
                $comparable($expected),
                $comparable($actual),
                "With {$threads} threads and morsels of {$morselRows} rows. {$scenario->toString()}",
            );
        }
    }

    /**
     * A file loader fails for a whole batch, and a window's sum for all the partitions at hand, and each engine cuts
     * those in its own way. So they may differ in how many rows got past, and in which of two errors came first.
     */
    private static function failsByBatch(Scenario $scenario, array $outcome): bool
    {
        return (
            array_key_exists('error', $outcome)
            && (
                $scenario->pipeline->uses('to_csv', 'to_json', 'to_json_lines', 'to_floe', 'to_parquet', 'to_arrow')
                || $scenario->pipeline->uses('over') && str_starts_with($outcome['error'][1], 'The sum of column')
            )
        );
    }
}
