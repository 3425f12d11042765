<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Closure;
use DateTimeInterface;
use Exception;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\when;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_integer;

/** Checks a family of functions against its tables. Operands are columns, so nothing is folded while planning. */
abstract class FamilyTestCase extends FlowTestCase
{
    /** @return iterable<array> the function, its value and, where it matters, its type */
    abstract protected static function values(): iterable;

    /** @return iterable<array> a function that fails on the sample row, and a part of the message */
    abstract protected static function badValues(): iterable;

    /** @return iterable<array> a closure that builds what no plan accepts, and a part of the message */
    abstract protected static function badPlans(): iterable;

    /** @return iterable<Closure> each applies a function to the operand that it is given */
    abstract protected static function nullForNull(): iterable;

    public static function valueCases(): iterable
    {
        return self::labelled(static::values());
    }

    public static function badValueCases(): iterable
    {
        return self::labelled(static::badValues());
    }

    /** @dataProvider valueCases */
    #[DataProvider('valueCases')]
    public function test_it_computes(ScalarFunction $function, mixed $expected, ?string $type = null): void
    {
        $rows = self::sample()->withColumn('result', $function)->fetch();
        $column = $rows->schema()->get('result');
        $value = $rows->reduceToArray('result')[0];

        self::assertSame(var_export($expected, true), var_export(self::plain($value), true));
        self::assertTrue($value === null ? $column->isNullable() : $column->type()->isValid($value));

        if ($type !== null) {
            self::assertSame($type, ($column->isNullable() ? '?' : '') . $column->type()->toString());
        }
    }

    /** @dataProvider badValueCases */
    #[DataProvider('badValueCases')]
    public function test_a_bad_value_fails_its_row_unless_optional(ScalarFunction $function, string $message): void
    {
        $frame = self::sample()->withColumn('result', $function);

        self::assertSame(0, self::assertFails(EvaluationException::class, $message, $frame->fetch(...))->rowIndex);
        self::assertSame([null], self::resultsOf(optional($function)));
        self::assertSame([false], self::resultsOf(when(ref('yes'), false, $function->isNull())));
    }

    public function test_bad_arguments_are_refused_before_rows_flow(): void
    {
        foreach (static::badPlans() as [$build, $message]) {
            self::assertFails(
                Exception::class,
                $message,
                static fn() => self::sample()->withColumn('result', $build())->schema(),
            );
        }
    }

    public function test_null_gives_null(): void
    {
        foreach (static::nullForNull() as $apply) {
            foreach ([ref('nothing'), lit(null)] as $null) {
                $rows = self::sample()->withColumn('result', $apply($null))->fetch();

                self::assertSame([null], $rows->reduceToArray('result'), $apply($null)->toString());
                self::assertTrue($rows->schema()->get('result')->isNullable());
            }
        }
    }

    /** Name => [type, value]. */
    abstract protected static function columns(): array;

    protected static function sample(): DataFrame
    {
        $columns = static::columns() + ['yes' => [type_boolean(), true], 'int' => [type_integer(), 7]];
        $definitions = array_map(static fn($name) => definition_from_type(
            $name,
            $columns[$name][0],
        ), array_keys($columns));

        return self::flow()
            ->read(from_array([array_map(static fn($column) => $column[1], $columns)], schema(...$definitions)));
    }

    protected static function resultsOf(ScalarFunction $function): array
    {
        return self::sample()->withColumn('result', $function)->fetch()->reduceToArray('result');
    }

    private static function labelled(iterable $cases): iterable
    {
        foreach ($cases as $number => $case) {
            yield "{$number} " . mb_scrub($case[0]->toString()) => $case;
        }
    }

    private static function plain(mixed $value): mixed
    {
        return match (true) {
            is_array($value) => array_map(self::plain(...), $value),
            $value instanceof DateTimeInterface => $value->format('Y-m-d H:i:sP'),
            is_object($value) => (string) $value,
            default => $value,
        };
    }
}
