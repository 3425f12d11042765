<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\exception_if_exists;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\overwrite;

final class SpellingTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_text_beyond_ascii_stays_as_it_is(Format $format): void
    {
        $rows = [['id' => 1, 'miasto ż' => "\xE9t\xE9"], ['id' => 2, 'miasto ż' => 'Kraków/北京']];
        self::write($rows, $format->to($this->path('f.ext'))->partitionBy('miasto ż'));

        $this->assertTree($format, ['miasto%20ż=%E9t%E9/f.ext', 'miasto%20ż=Kraków%2F北京/f.ext']);
        self::assertSame($rows, $this->read($format, '')->fetch()->toArray());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_every_mode_finds_a_partition_by_its_value(Format $format): void
    {
        $cases = [
            ['f.ext', 'San José', 'k=San José/n=1/f.ext'],
            ['f.ext', 'San José', 'k=San%20Jos%c3%a9/n=1/f.ext'],
            ['f.ext', 7, 'k=07/n=1/f.ext'],
            ['f.ext', new DateTimeImmutable('2025-05-06 07:08:09 UTC'), 'k=2025-05-06 07%3A08%3A09/n=1/f.ext'],
            ['{k}/f.ext', 'Århus', '%C3%85rhus/n=1/f.ext'],
            ['{k}.ext', 'Århus', 'n=1/%C3%85rhus.ext'],
        ];

        foreach ($cases as $case => [$path, $value, $old]) {
            $this->plant($format, "{$case}/{$old}");
            $loader = $format->to($this->path("{$case}/{$path}"))->partitionBy(['k', 'n']);
            $write = static fn(int $id, SaveMode $mode) => self::write([[
                'id' => $id,
                'k' => $value,
                'n' => 1,
            ]], $loader->saveMode($mode));

            self::assertFails(WriteException::class, 'already exists', static fn() => $write(2, exception_if_exists()));
            $write(3, ignore());
            $write(4, append());
            self::assertSame([1, 4], $this->ids($format, "{$case}"));

            $write(5, overwrite());
            self::assertSame([5], $this->ids($format, "{$case}"));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_overwrite_clears_all_spellings_and_no_other_value(Format $format): void
    {
        $others = ['k=a%2520b/f.ext', 'k=a+b/f.ext'];
        $this->plant($format, 'k=a b/f.ext', 'k=a%20b/f.ext', ...$others);
        self::write([[
            'id' => 9,
            'k' => 'a b',
        ]], $format->to($this->path('f.ext'))->partitionBy('k')->saveMode(overwrite()));

        $this->assertTree($format, ['k=a%20b/f.ext', ...$others]);
    }
}
