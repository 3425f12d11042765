<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Hash\HashAlgorithm;
use Flow\ETL\Runtime\Metrics\DatasetHash;

use function Flow\ETL\DSL\analyze;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\multiset_hash;
use function Flow\ETL\DSL\ref;

final class DatasetHashTest extends ChainTestCase
{
    public function test_it_depends_on_the_rows_and_columns_but_not_on_their_order(): void
    {
        $frame = self::keyed();
        $all = self::hash($frame);

        // Users keep hashes from one release to the next.
        self::assertSame(['rows' => 6, 'value' => '484f3798663de833eed4024a05fdc960'], $all->total->normalize());
        self::assertEquals($all, self::hash($frame->sortBy(ref('n')->desc())->select('k', 'n')));

        $values = array_map(static fn(DataFrame $other): string => self::hash($other)->total->value, [
            $frame,
            $frame->limit(5),
            $frame->rename('n', 'm'),
            $frame->withColumn('n', ref('n')->cast('date')),
            $frame->withColumn('n', ref('n')->cast('datetime')),
            $frame->duplicateRow(ref('n')->equals(0))->duplicateRow(ref('n')->equals(1)),
            $frame->duplicateRow(true),
            $frame->limit(0),
        ]);

        self::assertSame($values, array_unique($values));
        self::assertSame(str_repeat('0', 32), end($values));
    }

    public function test_the_hashes_of_parts_add_up_and_survive_json(): void
    {
        foreach (HashAlgorithm::cases() as $algorithm) {
            $all = self::hash(self::keyed(), $algorithm);
            $stored = json_encode(self::hash(self::keyed()->offset(1), $algorithm)->normalize());
            $first = self::hash(self::keyed()->limit(1), $algorithm);

            self::assertEquals($all, DatasetHash::fromArray(json_decode($stored, true))->plus($first));
            self::assertSame(['0', 3], [
                $all->partitions[0]->partitions->get('k')->value,
                $all->partitions[0]->hash->rows,
            ]);
        }

        self::assertFails(
            InvalidArgumentException::class,
            'one algorithm',
            static fn() => $all->plus(self::hash(self::keyed())),
        );

        foreach ([
            ['total' => null],
            ['algorithm' => 'crc32'],
            ['total' => ['rows' => 1, 'value' => 'abc']],
            ['partitions' => [1]],
            ['partitions' => [['partitions' => ['k' => 1], 'hash' => $all->total->normalize()]]],
        ] as $damage) {
            self::assertFails(
                InvalidArgumentException::class,
                'hash',
                static fn() => DatasetHash::fromArray($damage + $all->normalize()),
            );
        }
    }

    public function test_the_aggregate_gives_the_same_values(): void
    {
        $frame = self::keyed();
        $everyType = self::flow()->read(CacheTest::everyType());
        $flat = $everyType->drop('list', 'map', 'structure');
        $total = static fn(DataFrame $frame): string => $frame->run(
            analyze()->withDatasetHash(),
        )->datasetHash()->total->value;

        foreach ([$everyType, $flat, $frame->limit(0)] as $each) {
            self::assertSame(
                [['_multiset_hash' => $total($each)]],
                $each->aggregate(multiset_hash())->fetch()->toArray(),
            );
        }

        self::assertSame(
            array_column(array_column(self::hash($frame)->partitions, 'hash'), 'value'),
            self::column($frame->groupBy('k')->aggregate(multiset_hash('k', 'n')->as('n'))),
        );
        self::assertSame(
            [[$total($frame->select(ref('n')->as('m'))), $total($frame->limit(2))]],
            $frame
                ->aggregate(multiset_hash(ref('n')->as('m')), multiset_hash()->filter(ref('n')->lessThan(2))->as('few'))
                ->fetch()
                ->toArray(false),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"nn"',
            $frame->aggregate(multiset_hash('nn'))->run(...),
        );
    }

    public function test_null_and_empty_text_are_partitions_of_their_own(): void
    {
        $hash = self::hash(self::flow()->read(from_array([['k' => null], ['k' => ''], ['k' => 'a/b'], ['k' => null]])));

        self::assertSame(
            [['k' => ''], ['k' => null], ['k' => 'a/b']],
            array_column($hash->normalize()['partitions'], 'partitions'),
        );
    }

    private static function keyed(): DataFrame
    {
        return self::numbers(6)->withColumn('k', ref('n')->mod(2));
    }

    private static function hash(DataFrame $frame, HashAlgorithm $algorithm = HashAlgorithm::xxh128): DatasetHash
    {
        return $frame->run(analyze()->withDatasetHash(['k'], $algorithm))->datasetHash();
    }
}
