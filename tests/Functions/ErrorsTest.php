<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Frame\Fixtures\RecordingLoader;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\all;
use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;
use function Flow\Types\DSL\type_string;

final class ErrorsTest extends ExpressionTestCase
{
    public static function typeErrors(): iterable
    {
        yield [ref('text')->plus(1), 'plus() needs a number, but got text (string)'];
        yield [ref('float')->mod(2), 'mod() needs an integer'];
        yield [ref('int')->power(0.5), 'power() needs an integer'];
        yield [ref('day')->equals(1), 'Cannot compare day (date) with 1 (integer)'];
        yield [ref('int')->equals('abc'), "Cannot cast 'abc' (string) to integer"];
        yield [ref('list')->lessThan([1]), 'have an order'];
        yield [ref('int')->isIn(ref('text')), 'isIn() needs an array or a list'];
        yield [ref('int')->startsWith('7'), 'startsWith() needs text'];
        yield [all(ref('yes'), ref('int')), 'AND needs a boolean'];
        yield [not(ref('text')), 'NOT needs a boolean'];
        yield [ref('uuid')->cast('int'), 'Cannot cast uuid (uuid) to integer'];
        yield [ref('price')->multiply(1e-37), 'would have 39 decimals'];
    }

    /** @dataProvider typeErrors */
    #[DataProvider('typeErrors')]
    public function test_a_type_error_is_found_at_planning(ScalarFunction $function, string $message): void
    {
        self::assertFails(InvalidArgumentException::class, $message, static fn() => self::typeOf($function));
    }

    public function test_senseless_arguments_are_refused_at_once(): void
    {
        self::assertFails(InvalidArgumentException::class, '"money"', static fn() => ref('a')->cast('money'));
        self::assertFails(InvalidArgumentException::class, 'at least one', all(...));
        self::assertFails(
            InvalidArgumentException::class,
            'no scale',
            static fn() => ref('a')->divide(3, rounding: Rounding::UP),
        );
        self::assertFails(
            InvalidArgumentException::class,
            "'no_such_function'",
            static fn() => call(lit('no_such_function'), type_string()),
        );
    }

    public static function badValues(): iterable
    {
        yield [ref('max')->plus(1), 'max + 1: 9223372036854775807 + 1 overflows integer'];
        yield [ref('max')->multiply(-2), 'overflows integer'];
        yield [ref('int')->power(23), 'overflows integer'];
        yield [ref('int')->power(-1), 'negative power'];
        yield [ref('huge')->plus(1), 'overflows decimal(38,0)'];
        yield [ref('float')->divide(-0.0), 'divides by zero'];
        yield [ref('int')->divide(0, 2), 'divides by zero'];
        yield [ref('int')->divide(3, 2), 'Pass a rounding'];
        yield [ref('int')->divide(3, -1), 'needs a scale'];
        yield [ref('int')->mod(0), 'positive modulus'];
        yield [ref('text')->cast('int'), 'abc'];
        yield [ref('nan')->cast('int'), 'integer'];
        yield [ref('text')->equals(1), 'abc'];
        yield [lit('soon')->cast('date'), 'soon'];
    }

    /** @dataProvider badValues */
    #[DataProvider('badValues')]
    public function test_a_bad_value_is_named(ScalarFunction $function, string $message): void
    {
        self::assertFails(EvaluationException::class, ['Row 0', $message], static fn() => self::valueOf($function));
    }

    public function test_the_first_bad_row_wins_whatever_the_batch_size(): void
    {
        // The left operand fails in row 7 and the right one in row 5.
        $function = lit(1)->divide(ref('n')->minus(7))->plus(lit(1)->divide(ref('n')->minus(5)));

        foreach ([1, 3, 100] as $batchSize) {
            $loader = new RecordingLoader();
            $frame = self::flow()->read(new Numbers(10, $batchSize))->withColumn('x', $function);

            self::assertSame(
                5,
                self::assertFails(EvaluationException::class, 'n - 5', $frame->write($loader)->run(...))->rowIndex,
            );
            self::assertSame([0, 1, 2, 3, 4], array_column($loader->rows, 'n'));
            self::assertCount(5, $frame->fetch(5));
        }
    }

    public function test_and_and_or_guard_later_operands_row_by_row(): void
    {
        $frame = self::flow()->read(new Numbers(5, 5));
        $small = lit(6)->divide(ref('n'))->lessThan(3);

        self::assertSame([3, 4], $frame->filter(ref('n')->notEquals(0)->and($small))->fetch()->reduceToArray('n'));
        self::assertSame([0, 3, 4], $frame->filter(ref('n')->equals(0)->or($small))->fetch()->reduceToArray('n'));
    }

    public function test_a_failure_behind_a_guard_reports_its_own_row(): void
    {
        $condition = all(
            ref('n')->greaterThan(1),
            any(ref('n')->equals(2), lit(1)->mod(lit(4)->minus(ref('n')))->equals(0)),
        );

        self::assertSame(
            4,
            self::assertFails(
                EvaluationException::class,
                'modulus',
                self::flow()->read(new Numbers(9, 9))->filter($condition)->run(...),
            )->rowIndex,
        );
    }
}
