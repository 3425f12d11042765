<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\external_sort;
use function Flow\ETL\DSL\hash_group_by;
use function Flow\ETL\DSL\hash_join;
use function Flow\ETL\DSL\hash_repartition;

/**
 * A step that spills must give the rows that it gives in memory: a sort in the same order, the others in any.
 * So each case has one such step, with nothing after it that depends on order.
 */
final class TinyBudgetTest extends FlowTestCase
{
    public static function seeds(): iterable
    {
        return ParityTest::seeds();
    }

    /** @dataProvider seeds */
    #[DataProvider('seeds')]
    public function test_spilling_changes_no_row(int $seed): void
    {
        $dice = new Dice($seed);
        $values = new RandomValues($dice, extreme: $dice->chance(70));
        $source = (new RandomSource($dice, $values, $this->path()))->make();
        $roomy = config_builder()->backend(new PhpBackend());
        $calls = self::calls($dice, $values, data_frame($roomy)->read($source->value)->schema());
        $expected = self::outcome($roomy, $source, $calls);

        foreach ([new PhpBackend(), ...(extension_loaded('flow_php') ? [new RustBackend()] : [])] as $backend) {
            [$bytes, $buckets, $size] = [
                $dice->pick([1, 5000, 20_000]),
                $dice->pick([2, 3, 64]),
                $dice->pick([1, 4, 9]),
            ];
            $tiny = config_builder()
                ->backend($backend)
                ->maxMemory($bytes)
                ->threads($dice->pick([1, 4]))
                ->morselRows($size)
                ->sort(external_sort()->bucketsCount($buckets)->batchSize($size))
                ->join(hash_join()->bucketsCount($buckets)->batchSize($size))
                ->groupBy(hash_group_by()->bucketsCount($buckets)->batchSize($size))
                ->repartition(hash_repartition()->bucketsCount($buckets)->batchSize($size));

            self::assertSame(
                $expected,
                self::outcome($tiny, $source, $calls),
                sprintf(
                    "Repeat with FLOW_PARITY_SEED=%d FLOW_PARITY_CASES=1\n%s, %d bytes, %d buckets, batches of %d\n%s",
                    $seed,
                    $backend::class,
                    $bytes,
                    $buckets,
                    $size,
                    self::chain(new Part(data_frame()->read($source->value), $source->text), $calls)->text,
                ),
            );
        }
    }

    private static function calls(Dice $dice, RandomValues $values, Schema $schema): array
    {
        $flat = array_values(array_filter(
            $schema->names(),
            static fn($name) => !ColumnKind::of($schema->get($name)->type())->isNested(),
        ));
        $keys = array_map(Part::ref(...), $dice->some($schema->names(), 2));
        $order = array_map(
            static fn($name) => Part::ref($name)->then(
                $dice->pick(['asc', 'desc']),
                Part::constant($dice->pick(NullsOrder::cases())),
            ),
            $dice->some($flat, 3),
        );
        $aggregate = static fn(array $functions) => [
            ['groupBy', [Part::list($dice->chance(10) ? [] : $keys)]],
            [
                'aggregate',
                array_map(
                    static fn($function) => Part::dsl($function, Part::ref($dice->pick($flat))),
                    $dice->some($functions, 4),
                ),
            ],
        ];
        $join = (new RandomJoins($dice, $values, $schema, 'right'))->verb(...);
        $window = Part::dsl('window')->then('partitionBy', ...$keys)->then('orderBy', ...$order);

        return $dice->pick([
            static fn() => [['sortBy', [Part::list($order)]]],
            static fn() => [['sortBy', [Part::list($order)]], ['limit', [Part::constant($dice->between(1, 40))]]],
            static fn() => $aggregate(['count', 'first', 'last', 'min', 'max']),
            static fn() => $aggregate(['last', 'collect', 'collect_unique', 'count_distinct']),
            static fn() => [
                ['groupBy', [Part::list($keys)]],
                ['aggregate', [Part::dsl('sum', Part::ref('int')), Part::dsl('median', Part::ref('int'))]],
            ],
            static fn() => [['dropDuplicates', $keys]],
            static fn() => [['repartition', $keys]],
            static fn() => [['withColumn', [Part::constant('place'), Part::dsl('row_number')->then('over', $window)]]],
            $join,
            $join,
            $join,
        ])();
    }

    private static function chain(Part $frame, array $calls): Part
    {
        foreach ($calls as [$method, $arguments]) {
            $frame = $frame->then($method, ...$arguments);
        }

        return $frame;
    }

    /** @return list<string>|class-string the rows, or the class of the error */
    private static function outcome(ConfigBuilder $config, Part $source, array $calls): array|string
    {
        try {
            $rows = self::chain(new Part(data_frame($config)->read($source->value), ''), $calls)
                ->value
                ->fetch()
                ->toArray();
        } catch (Exception $failure) {
            return $failure::class;
        }

        $rows = array_map(static fn(array $row) => var_export($row, true), $rows);

        if ($calls[0][0] !== 'sortBy') {
            sort($rows, SORT_STRING);
        }

        return $rows;
    }
}
