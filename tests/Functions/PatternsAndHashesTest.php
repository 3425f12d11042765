<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\hash_algorithm;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\split;

/** PHP's own functions give the answers. No text here makes a kernel decline, unless the test is about that. */
final class PatternsAndHashesTest extends FlowTestCase
{
    private const TEXTS = [
        '',
        'a',
        'aab',
        'Ab ab  AB',
        "one\ntwo\r\n",
        'zażółć ŻÓŁĆ ٣',
        null,
        "a\0b/c\\",
        '007-2024-12-31, and 1999-01-02',
    ];

    public static function patterns(): iterable
    {
        foreach ([
            '//',
            '//u',
            '/a*/',
            '/a*?/',
            '/|a/',
            '/\b/u',
            '/^0*/',
            '/$/',
            '/$/D',
            '/^|$/m',
            '/e.t/s',
            '/e.t/',
            '/a.+b/U',
            '/ż(Ó)/iu',
            '/\w+/',
            '/\w+/u',
            '/\d/u',
            '/(x)?(a)(b)?/i',
            '/(a)\1|(?<=b)\s(?=a)/',
            '~(\d{4}) - (\d\d) # a date~x',
            '/b\/c\\\\/',
            '#\x00|/#',
            '(a(b))',
            '/a/A',
            '/a\Kb/',
            '/(*ANYCRLF)$/m',
        ] as $pattern) {
            yield $pattern => [$pattern];
        }
    }

    /** @dataProvider patterns */
    #[DataProvider('patterns')]
    public function test_a_pattern_does_what_it_does_in_php(string $pattern): void
    {
        $groups = static fn(int $flags) => static function (string $text) use ($pattern, $flags) {
            $found = [];

            return preg_match($pattern, $text, $found, $flags) === 1 ? $found : null;
        };

        self::assertGives(static fn($text) => preg_match($pattern, $text) === 1, ref('v')->regexMatch($pattern));
        self::assertGives($groups(0), ref('v')->regex($pattern));
        self::assertGives($groups(PREG_UNMATCHED_AS_NULL), ref('v')->stringMatch($pattern));

        foreach (['', '<$0>', '\2|${1}1|$11|$3', '\\\\1 \$1 \\\\\1 $$1 ${1 ${123} \x $ \\'] as $replacement) {
            foreach ([-1, 0, 1, 2] as $limit) {
                self::assertGives(
                    static fn($text) => preg_replace($pattern, $replacement, $text, $limit),
                    ref('v')->regexReplace($pattern, $replacement, $limit),
                );
            }
        }
    }

    public function test_what_stops_a_match_in_php_is_an_error(): void
    {
        foreach ([
            'Malformed UTF-8' => ['/a/u', "a\xFF"],
            'Backtrack limit' => ['/(?:\D+|<\d+>)*[!?]/', 'foobar foobar foobar'],
            'Compilation failed' => ['/(/', 'a'],
        ] as $message => [$pattern, $text]) {
            self::assertFails(
                EvaluationException::class,
                $message,
                static fn() => self::values(ref('v')->regexMatch($pattern), ['!', $text]),
            );
        }
    }

    public function test_an_item_of_a_list_may_be_missing_only_if_the_path_says_so(): void
    {
        $words = split(ref('v'), ' ');

        self::assertGives(static fn($text) => explode(' ', $text)[0], $words->arrayGet('0'));
        self::assertGives(static fn($text) => explode(' ', $text)[1] ?? null, $words->arrayGet('?1'));
        self::assertGives(static fn() => null, $words->arrayGet('?01'));
        self::assertGives(static fn() => null, ref('v')->regex('/(never)/')->arrayGet('1'));
        self::assertFails(
            EvaluationException::class,
            'There is no key "1"',
            static fn() => self::values($words->arrayGet('1'), self::TEXTS),
        );
    }

    public function test_a_hash_is_that_of_php(): void
    {
        // The XXH3 family treats each of several ranges of length in its own way.
        $texts = [...self::TEXTS, ...array_map(static fn($count) => str_repeat("x\xFFy", $count), [5, 40, 70, 900])];

        foreach (['crc32', 'crc32b', 'MD5', 'sha1', 'sha256', 'sha512', 'xxh3', 'xxh64', 'xxh128'] as $name) {
            foreach ([$texts, [0, -1, null, PHP_INT_MAX]] as $values) {
                self::assertGives(static fn($value) => hash($name, (string) $value), ref('v')->hash($name), $values);
            }
        }

        self::assertGives(static fn($text) => md5($text, true), ref('v')->hash(hash_algorithm('md5', true)));
        self::assertGives(static fn($text) => hash('xxh64', $text, options: [
            'seed' => 7,
        ]), ref('v')->hash(hash_algorithm('xxh64', options: ['seed' => 7])));
    }

    public function test_every_hash_algorithm_works_without_options(): void
    {
        foreach (hash_algos() as $name) {
            self::assertGives(
                static fn($text) => hash($name, $text, true),
                ref('v')->hash(hash_algorithm($name, true)),
            );
        }
    }

    private static function assertGives(callable $answer, ScalarFunction $function, array $values = self::TEXTS): void
    {
        self::assertSame(
            array_map(static fn($value) => $value === null ? null : $answer($value), $values),
            self::values($function, $values),
            $function->toString(),
        );
    }

    private static function values(ScalarFunction $function, array $values): array
    {
        $rows = array_map(static fn($value) => ['v' => $value], $values);

        return self::flow()->read(from_array($rows))->withColumn('r', $function)->fetch()->reduceToArray('r');
    }
}
