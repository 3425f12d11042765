<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\Tests\Support\Confined;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

final class NestingTest extends FlowTestCase
{
    public static function chains(): iterable
    {
        yield 'or' => ['or', '[true,false]'];
        yield 'not' => ['not', '[false,false]'];
        yield 'plus' => ['plus', '[4993,13990]'];
        yield 'plus, from the right' => ['plus, from the right', '[4993,13990]'];
        yield 'abs' => ['abs', '[3,9000]'];
        yield 'cast' => ['cast', '[3,9000]'];
        yield 'coalesce' => ['coalesce', '[3,9000]'];
        yield 'optional' => ['optional', '[3,9000]'];
        yield 'when' => ['when', '[-3,9000]'];
    }

    public static function containers(): iterable
    {
        return ['list' => ['list'], 'map' => ['map'], 'structure' => ['structure']];
    }

    /** @dataProvider chains */
    #[DataProvider('chains')]
    public function test_chain_of_thousands_works(string $link, string $expected): void
    {
        self::assertSame($expected, $this->expression($link, 4990));
    }

    public function test_endless_chain_is_refused_and_the_limit_moves(): void
    {
        foreach (['plus', 'not', 'abs', 'when'] as $link) {
            self::assertStringMatchesFormat('An expression is nested more than 5000 levels deep.%sNesting::limitExpressions().', $this->expression(
                $link,
                1_000_000,
            ));
        }

        self::assertStringContainsString('more than 10 levels', $this->expression('plus', 11, 10));
        self::assertSame('[6003,15000]', $this->expression('plus', 6000, 7000));
    }

    /** @dataProvider containers */
    #[DataProvider('containers')]
    public function test_type_works_up_to_its_limit(string $container): void
    {
        $type = static fn(int ...$sizes): string => Confined::call([NestingJobs::class, 'type'], [
            $container,
            ...$sizes,
        ]);

        self::assertStringMatchesFormat(
            'A type is nested more than 512 levels deep.%sNesting::limitTypes().',
            $type(1_000_000),
        );
        self::assertSame('same', $type(512));
        self::assertSame('same', $type(600, 600));
    }

    private function expression(string $link, int ...$sizes): string
    {
        return Confined::call([NestingJobs::class, 'expression'], [
            $this->file('in.csv', "n\n3\n9000\n"),
            $link,
            ...$sizes,
        ]);
    }
}
