<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;
use DomainException;
use Error;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;

use function Flow\ETL\DSL\coalesce;
use function Flow\ETL\DSL\exists;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\greatest;
use function Flow\ETL\DSL\least;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\match_cases;
use function Flow\ETL\DSL\match_condition;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\when;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;

final class ChoicesTest extends FamilyTestCase
{
    public function test_the_earliest_failing_row_is_reported_whichever_branch_it_takes(): void
    {
        $zeroAt = static fn(int $row) => lit(1)->divide(ref('n')->minus($row));
        $functions = [
            when(ref('n')->isEven(), $zeroAt(6), $zeroAt(3)),
            when(ref('n')->isOdd(), $zeroAt(3), $zeroAt(6)),
            match_cases([match_condition($zeroAt(5)->greaterThan(0), 1), match_condition(true, $zeroAt(3))]),
            coalesce(when(ref('n')->isEven(), $zeroAt(6)), $zeroAt(3)),
            greatest($zeroAt(6), $zeroAt(3), $zeroAt(5)),
        ];

        foreach ($functions as $function) {
            $frame = static fn() => self::numbers()->withColumn('result', $function);

            self::assertSame(3, self::assertFails(EvaluationException::class, 'zero', $frame()->fetch(...))->rowIndex);
            self::assertSame(3, $frame()->fetch(3)->count());
        }
    }

    public function test_optional_goes_on_after_each_bad_row(): void
    {
        self::assertSame(
            [null, 2.0, 1.0, null, 2.0, 1.0, null, 2.0],
            self::numbers()
                ->withColumn('n', optional(lit(2)->divide(ref('n')->mod(3))))
                ->fetch()
                ->reduceToArray('n'),
        );
    }

    public function test_optional_runs_a_callback_once_for_each_row(): void
    {
        $seen = [];
        $record = static function (int $n) use (&$seen): int {
            $seen[] = $n;

            return $n === 1 ? throw new DomainException('Refused.') : $n % 2;
        };
        $rows = self::numbers()
            ->withColumn('n', optional(lit(1)->divide(ref('n')->call($record, type_integer()))))
            ->fetch();

        self::assertSame(range(0, 7), $seen);
        self::assertSame([null, null, null, 1.0, null, 1.0, null, 1.0], $rows->reduceToArray('n'));
    }

    public function test_optional_shares_a_callback_between_the_bounds_of_between(): void
    {
        $between = ref('n')->call(static fn(int $n) => $n, type_integer())->between(2, 4);

        self::assertSame([2, 3], self::numbers()->filter(optional($between))->fetch()->reduceToArray('n'));
    }

    public function test_optional_does_not_hide_a_mistake_in_a_callback(): void
    {
        $function = optional(ref('int')->call(static fn(array $list) => $list, type_integer()));

        self::assertFails(Error::class, 'must be of type array', static fn() => self::resultsOf($function));
    }

    public function test_exists_sees_columns_that_nothing_else_reads(): void
    {
        $rows = self::numbers()
            ->withColumn('has', exists(ref('n')))
            ->withColumn('lacks', exists(ref('m')))
            ->select('has', 'lacks')
            ->fetch(1);

        self::assertSame([['has' => true, 'lacks' => false]], $rows->toArray());
    }

    protected static function columns(): array
    {
        return [
            'nothing' => [type_optional(type_integer()), null],
            'price' => [type_decimal(10, 2), '19.90'],
            'fine' => [type_decimal(38, 30), '0.5'],
            'float' => [type_float(), 2.5],
            'day' => [type_date(), new DateTimeImmutable('2024-03-01 UTC')],
            'tags' => [type_optional(type_list(type_string())), null],
        ];
    }

    protected static function values(): iterable
    {
        yield [when(ref('yes'), 'a', 'b'), 'a', 'string'];
        yield [when(ref('nothing')->equals(1), 'a', 'b'), 'b'];
        yield [when(not(ref('yes')), 'a'), null, '?string'];
        yield [when(ref('yes'), ref('int'), 0.5), 7.0, 'float'];
        yield [when(ref('yes'), 0, ref('price')), '0.00', 'decimal(21,2)'];
        yield [when(ref('yes'), 0.125, ref('price')), '0.125', 'decimal(11,3)'];
        yield [when(ref('yes'), ref('price'), ref('float')), 19.9];
        yield [
            match_cases([match_condition(false, 1), match_condition(ref('yes'), 2), match_condition(true, 3)], 4),
            2,
        ];
        yield [match_cases([match_condition(false, 1)]), null];
        yield [match_cases([], 4), 4];
        yield [coalesce(ref('nothing'), ref('int'), lit(1)->mod(0)), 7, 'integer'];
        yield [ref('tags')->coalesce(lit([])), [], 'list<string>'];
        yield [greatest(ref('int'), ref('nothing'), 2.5), 7.0, 'float'];
        yield [greatest(ref('float'), NAN), NAN];
        yield [greatest(ref('price'), 9), '19.90'];
        yield [least('9', '10'), '10'];
        yield [
            least(ref('day'), new DateTimeImmutable('2024-03-01 01:00 UTC')),
            '2024-03-01 00:00:00+00:00',
            'datetime',
        ];
        yield [optional(ref('int')), 7, '?integer'];
        yield [exists(ref('nothing')), true, 'boolean'];
        yield [ref('absent')->exists(), false];
        yield [ref('int')->mod(0)->exists(), false];
    }

    protected static function badValues(): iterable
    {
        yield [coalesce(ref('int')->power(12), ref('fine')), 'too many digits'];
    }

    protected static function badPlans(): iterable
    {
        yield [static fn() => when(ref('int'), 1), 'needs a boolean condition'];
        yield [static fn() => when(ref('yes'), 1, 'a'), 'needs values of one type'];
        yield [static fn() => match_cases([ref('yes')]), 'match_condition()'];
        yield [coalesce(...), 'at least one value'];
        yield [least(...), 'at least one value'];
        yield [static fn() => greatest(ref('tags')), 'values that have an order'];
        yield [static fn() => optional(ref('absent')), '"absent"'];
    }

    protected static function nullForNull(): iterable
    {
        yield coalesce(...);
        yield greatest(...);
        yield least(...);
        yield optional(...);
    }

    private static function numbers(): DataFrame
    {
        return self::flow()->read(from_array(array_map(static fn($n) => ['n' => $n], range(0, 7))));
    }
}
