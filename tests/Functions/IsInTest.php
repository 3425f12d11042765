<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_decimal;

final class IsInTest extends FlowTestCase
{
    public function test_plain_values_mean_what_their_literals_mean(): void
    {
        $frame = self::flow()
            ->read(from_array([
                ['int' => 2, 'float' => 2.0, 'text' => '2', 'day' => '2025-03-01'],
                ['int' => 7, 'float' => 2.5, 'text' => '2.50', 'day' => '2025-03-02'],
                ['int' => 2 ** 53 + 1, 'float' => 2.0 ** 53, 'text' => '007', 'day' => null],
                ['int' => null, 'float' => -0.0, 'text' => null, 'day' => null],
            ]))
            ->withColumn('decimal', ref('text')->cast(type_decimal(6, 2)))
            ->withColumn('day', ref('day')->cast(type_date()));
        $outcome = static function (string $column, array $list) use ($frame): array|string {
            try {
                return $frame->withColumn('in', ref($column)->isIn($list))->fetch()->reduceToArray('in');
            } catch (Exception $refusal) {
                return $refusal->getMessage();
            }
        };

        foreach ([
            [1, 2, 7, 0],
            [1, 2 ** 60, 2 ** 53 + 1, PHP_INT_MIN, 2],
            [0.5, 2.5, 0.0, 7.0, 1e-40],
            [1e300, 2.0 ** 53, NAN, INF, 2.5],
            ['1', '2', '7', '9007199254740993'],
            ['1.5', '2.50', '007', '2'],
            ['1', 'x', "\xFF"],
            ['2025-01-01', '2025-03-02'],
            [1, null, 2.5, '7', 2, ref('int')],
        ] as $list) {
            $literals = array_map(static fn(mixed $value) => is_object($value) ? $value : lit($value), $list);

            foreach (['int', 'float', 'text', 'decimal', 'day'] as $column) {
                self::assertSame(
                    $outcome($column, $literals),
                    $outcome($column, $list),
                    $column . var_export($list, true),
                );
            }
        }

        self::assertSame([true, true, false, null], $outcome('decimal', [0.5, 2, 2.5]));
    }

    public function test_a_long_list_takes_little_memory_to_plan(): void
    {
        foreach ([intval(...), floatval(...), static fn(int $number): string => "n{$number}"] as $value) {
            $list = array_map($value, range(1, 50_000));
            memory_reset_peak_usage();
            $before = memory_get_usage();
            $frame = self::flow()
                ->read(from_array([['key' => $value(50_000)], ['key' => $value(50_001)]]))
                ->filter(ref('key')->isIn($list));
            $frame->schema();

            self::assertLessThan(6 << 20, memory_get_peak_usage() - $before);
            self::assertSame([$value(50_000)], $frame->fetch()->reduceToArray('key'));
        }
    }
}
