<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\unpivot;

final class UnpivotTest extends FlowTestCase
{
    public function test_each_row_gives_one_for_each_column_in_their_common_type(): void
    {
        $rows = self::sales()->unpivot(['q2', 'q1'])->fetch();

        self::assertSame(
            [
                ['shop' => 'a', 'name' => 'q2', 'value' => 2.5],
                ['shop' => 'a', 'name' => 'q1', 'value' => 1.0],
                ['shop' => 'b', 'name' => 'q2', 'value' => null],
                ['shop' => 'b', 'name' => 'q1', 'value' => 3.0],
            ],
            $rows->toArray(),
        );
        self::assertFalse($rows->schema()->get('name')->isNullable());
        self::assertSame(4, self::sales()->unpivot(['q2', 'q1'])->count());
    }

    public function test_the_new_columns_and_the_labels_can_be_named(): void
    {
        $frame = self::sales()->with(unpivot([ref('q1')->as('spring')], name: 'season', value: 'q1'));

        self::assertSame(['shop' => 'a', 'q2' => 2.5, 'season' => 'spring', 'q1' => 1], $frame->fetch()->toArray()[0]);
        self::assertFalse($frame->schema()->get('q1')->isNullable());
    }

    public function test_later_verbs_see_the_new_rows(): void
    {
        $long = self::sales()->unpivot(['q1', 'q2'], value: 'q1');

        self::assertSame([['q2']], $long->filter(ref('q1')->equals(2.5))->select('name')->fetch()->toArray(false));
        self::assertSame([['a'], ['b']], $long->offset(1)->limit(2)->select('shop')->fetch()->toArray(false));
        self::assertSame([3.0, null], $long->filter(ref('shop')->equals('b'))->fetch()->reduceToArray('q1'));
    }

    public function test_mistakes_are_named(): void
    {
        $cases = [
            'at least one column' => [[]],
            'each column once' => [['q1', 'q1']],
            'two different names' => [['q1'], 'x', 'x'],
            'a second column "shop". Give it another with name:' => [['q1'], 'shop'],
            'unpivot() needs values of one type' => [['q1', 'shop']],
            'q3' => [['q3']],
        ];

        foreach ($cases as $message => $arguments) {
            self::assertFails(
                Exception::class,
                $message,
                static fn() => self::sales()->unpivot(...$arguments)->select('value')->fetch(),
            );
        }
    }

    private static function sales(): DataFrame
    {
        return self::flow()
            ->read(from_array(
                [['q1' => 1, 'shop' => 'a', 'q2' => 2.5], ['q1' => 3, 'shop' => 'b', 'q2' => null]],
                schema(int_schema('q1'), str_schema('shop'), float_schema('q2', true)),
            ));
    }
}
