<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\current_row;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\dense_rank;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\following;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\max_by;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\preceding;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;

/**
 * Groups in buckets, and partitions that workers share. The reference with an ample budget gives the answers.
 *
 * @group once
 */
#[Group('once')]
final class LargeStatesTest extends NativeTestCase
{
    public static function groups(): iterable
    {
        yield 'nearly a group for each row' => [static fn($id) => $id % 5003, ['a', 'b'], '600K'];
        yield 'half the rows in one group' => [static fn($id) => ($id % 2) * $id, ['a'], '1M'];
        yield 'many rows for each group' => [static fn($id) => intdiv($id, 9), ['b'], '200K'];
        yield 'buckets that must be split' => [static fn($id) => str_repeat('long', 500) . ($id % 4001), ['a'], '500K'];
    }

    /** @dataProvider groups */
    #[DataProvider('groups')]
    public function test_groups_past_the_budget_keep_their_order(callable $key, array $keys, string $budget): void
    {
        $rows = array_map(
            static fn($id) => [
                'id' => $id,
                'a' => $key($id),
                'b' => "a rather long key {$key($id)}",
            ],
            range(0, 6000),
        );
        $groups = static fn(ConfigBuilder $config) => data_frame($config)
            ->read(from_array($rows))
            ->groupBy($keys)
            ->aggregate(
                first('id'),
                last('id'),
                sum('id'),
                collect('id'),
                count(),
                max_by('id', 'b'),
                quantile('id', 0.9),
            )
            ->fetch()
            ->toArray();

        self::assertSame($groups(self::reference()), $groups(self::workers()->morselRows(200)->maxMemory($budget)));
    }

    public function test_windows_over_partitions_of_very_different_sizes(): void
    {
        $rows = array_map(
            static fn($id) => [
                'id' => $id,
                'key' => ($id % 4) === 1 ? $id % 97 : 0,
                'at' => ($id * $id) % 211,
                'value' => 1 / $id,
            ],
            range(1, 4000),
        );
        $window = window()->partitionBy('key')->orderBy('at');
        $moving = $window->rowsBetween(preceding(5), current_row());
        $columns = static fn(ConfigBuilder $config) => data_frame($config)
            ->read(from_array($rows))
            ->withColumns([
                'rank' => rank()->over($window),
                'dense' => dense_rank()->over($window),
                'running' => sum('value')->over($window),
                'mean' => average('value')->over($moving),
                'least' => min('id')->over($moving),
                'near' => sum('id')->over($window->rangeBetween(preceding(3), following(1))),
                'rest' => count()->over($window->rangeBetween(current_row(), following(500))),
                'tenth' => quantile('id', 0.1)->over($moving),
                'seventh' => lag(when(ref('id')->mod(7)->equals(0), ref('id')), 2, ignoreNulls: true)->over($window),
                'all' => count()->over(window()->partitionBy('key')),
            ])
            ->drop('value')
            ->withColumn('at', ref('id')->multiply(-1))
            ->withColumn('before', lag('id')->over($window))
            ->fetch()
            ->toArray();

        self::assertSame($columns(self::reference()), $columns(self::workers()->morselRows(50)));
    }

    private static function workers(): ConfigBuilder
    {
        return config_builder()->backend(new RustBackend())->threads(3);
    }

    private static function reference(): ConfigBuilder
    {
        return config_builder()->backend(new PhpBackend());
    }
}
