<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\concat_ws;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_hash;
use function Flow\ETL\DSL\structure;

/** Runs with settings under which PHP itself would round every float. */
final class ValuesAsTextTest extends FlowTestCase
{
    private const LONG = 48.858_370_123_456_79;

    public static function texts(): iterable
    {
        $v = ref('v');
        $spellings = [
            [self::LONG, '48.85837012345679'],
            [1.1 * 3, '3.3000000000000003'],
            [7.0, '7'],
            [-0.0, '-0'],
            [1e16, '10000000000000000'],
            [1.5e17, '1.5E+17'],
            [-2.5e-9, '-2.5E-9'],
            [-INF, '-INF'],
            [NAN, 'NAN'],
            [new DateTimeImmutable('2031-06-05 07:08:09.004 Asia/Seoul'), '2031-06-05T07:08:09.004000+09:00'],
            [new DateTimeImmutable('2031-06-05 07:08:09 Asia/Seoul'), '2031-06-05T07:08:09+09:00'],
            [new DateTimeImmutable('1960-01-01 12:00 Africa/Monrovia'), '1960-01-01T12:44:30+00:00'],
        ];

        foreach ($spellings as [$value, $text]) {
            yield "cast {$text}" => [$v->cast('string'), $value, $text];
            yield "concat {$text}" => [concat('<', $v), $value, "<{$text}"];
            yield "sprintf {$text}" => [lit('%d%% %s')->sprintf(1, $v), $value, "1% {$text}"];
        }

        yield 'concat_ws' => [concat_ws('/', $v, $v), 1.000_01, '1.00001/1.00001'];
        yield 'sprintf both ways' => [lit('%1$.1f %1$s')->sprintf($v), self::LONG, '48.9 48.85837012345679'];
        yield 'hash' => [$v->hash('md5'), self::LONG, md5('48.85837012345679')];
        yield 'jsonEncode' => [$v->jsonEncode(), self::LONG, '48.85837012345679'];
        yield 'a list' => [$v->cast('string'), [self::LONG], '[48.85837012345679]'];
    }

    protected function setUp(): void
    {
        foreach (['precision', 'serialize_precision'] as $setting) {
            // @mago-expect lint:no-ini-set -- the settings are what is being tested
            ini_set($setting, '4');
        }
    }

    protected function tearDown(): void
    {
        ini_restore('precision');
        ini_restore('serialize_precision');
        parent::tearDown();
    }

    /** @dataProvider texts */
    #[DataProvider('texts')]
    public function test_text_reads_back_as_the_value(ScalarFunction $function, mixed $value, string $expected): void
    {
        self::assertSame([$expected], self::apply($function, $value));
    }

    public function test_close_floats_stay_apart(): void
    {
        foreach ([row_hash(ref('v')), structure(['n' => ref('v')])->hash()] as $digest) {
            self::assertCount(2, array_unique(self::apply($digest, 1.000_01, 1.000_02)));
        }

        self::assertSame([false], self::apply(ref('v')->contains([1.000_02]), [[1.000_01]]));
        self::assertSame('4', ini_get('serialize_precision'));
    }

    public function test_a_message_has_every_digit(): void
    {
        self::assertFails(
            EvaluationException::class,
            '1.23456789e+30',
            static fn() => self::apply(ref('v')->cast('int'), 1.234_567_89e30),
        );
    }

    public function test_text_that_is_no_number_never_becomes_one(): void
    {
        self::assertSame(['0042'], self::apply(lit('%04d')->sprintf(ref('v')), '42'));

        foreach ([lit('%04d')->sprintf(ref('v')), ref('v')->cast('int'), ref('v')->cast('float')] as $number) {
            self::assertFails(EvaluationException::class, '"42 kg"', static fn() => self::apply($number, '42 kg'));
        }

        self::assertFails(
            EvaluationException::class,
            'range',
            static fn() => self::apply(ref('v')->cast('float'), '12e999'),
        );
    }

    /** The rows pass through the storage of a generator. */
    private static function apply(ScalarFunction $function, mixed ...$values): array
    {
        $rows = (static fn() => yield from array_map(static fn($value) => ['v' => $value], $values))();

        return self::flow()->read(from_array($rows))->withColumn('result', $function)->fetch()->reduceToArray('result');
    }
}
