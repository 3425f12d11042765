<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class GlobTest extends DatasetTestCase
{
    public static function patterns(): iterable
    {
        return Formats::times([
            'star' => ['*.ext', [1, 2, 3, 4]],
            'question mark' => ['?.ext', [1, 3, 4]],
            'class' => ['[ab].ext', [1, 3]],
            'range' => ['a[0-9].ext', [2]],
            'negated class' => ['[!a].ext', [3, 4]],
            'choices' => ['{a1,b}.ext', [2, 3]],
            'star in a directory' => ['*/c.ext', [5]],
            'any depth' => ['**/*.ext', [1, 2, 3, 5, 6, 4]],
            'any depth twice' => ['**/y/**/*.ext', [6]],
            'any depth as the end' => ['x/**', [5, 6]],
            'any depth inside a name' => ['x/**.ext', [5, 6]],
            'directory' => ['x', [5, 6]],
            'file' => ['x/../b.ext', [3]],
        ]);
    }

    public static function unmatched(): iterable
    {
        return Formats::times([
            'file' => ['missing.ext'],
            'glob' => ['*.nothing'],
            'missing directory' => ['missing/*.ext'],
            'partitions' => ['day=*/*.ext'],
            'backwards range' => ['[z-a].ext'],
            'directory of other files' => ['notes'],
        ]);
    }

    /** @dataProvider patterns */
    #[DataProvider('patterns')]
    public function test_pattern_matches(Format $format, string $pattern, array $ids): void
    {
        $this->plant($format, 'a.ext', 'a1.ext', 'b.ext', 'ż.ext', 'x/c.ext', 'x/y/d.ext');

        self::assertSame($ids, $this->ids($format, $pattern));
    }

    /** @dataProvider unmatched */
    #[DataProvider('unmatched')]
    public function test_path_that_matches_nothing_is_named(Format $format, string $pattern): void
    {
        $this->plant($format, 'a.ext', 'notes/read.me');
        $declared = $format->from($this->path($pattern))->withSchema(schema(int_schema('id')));

        foreach ([$this->read($format, $pattern), self::flow()->read($declared)] as $frame) {
            self::assertFails(
                InvalidArgumentException::class,
                $format->name($this->path($pattern)),
                $frame->fetch(...),
            );
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_files_are_read_in_byte_order_of_their_paths(Format $format): void
    {
        $this->plant($format, 'k=10/f.ext', 'k=9/f.ext', 'k=B/f.ext', 'k=a-b/f.ext', 'k=a/10.ext', 'k=a/9.ext');

        self::assertSame([1, 2, 3, 4, 5, 6], $this->ids($format, 'k=*/*.ext'));
        self::assertSame([1, 2, 3, 4, 5, 6], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_directory_means_the_files_of_the_format(Format $format): void
    {
        $this->plant($format, 'a.ext', 'b.' . strtoupper($format->extension), 'c.txt', 'd.ext/e.ext');

        self::assertSame([1, 2, 4], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_hidden_paths_below_the_root_are_skipped(Format $format): void
    {
        $this->plant(
            $format,
            '_root/a.ext',
            '_root/.b.ext',
            '_root/_c.ext',
            '_root/.d/e.ext',
            '_root/_f/g.ext',
            '_root/_k=1/h.ext',
        );

        self::assertSame([6, 1], $this->ids($format, '_root'));
        self::assertSame([6, 1], $this->ids($format, '_root/**/*'));
        self::assertSame([2], $this->ids($format, '_root/.b.ext'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_existing_path_wins_over_its_glob_characters(Format $format): void
    {
        $this->plant($format, 'v[1]/a[1].ext', 'v[1]/a1.ext', 'v1/a1.ext', '{x}/what?.ext', '{x}/whats.ext');

        self::assertSame([1], $this->ids($format, 'v[1]/a[1].ext'));
        self::assertSame([2, 1], $this->ids($format, 'v[1]/*.ext'));
        self::assertSame([['id' => 4]], $this->read($format, '{x}/what?.ext')->fetch()->toArray());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_links_are_followed_but_loops_are_not(Format $format): void
    {
        $this->plant($format, 'lake/a/1.ext', 'elsewhere/2.ext');
        symlink($this->path('elsewhere'), $this->path('lake/b'));
        symlink($this->path('lake'), $this->path('lake/a/root'));
        symlink($this->path('lake'), $this->path('elsewhere/back'));
        symlink('..', $this->path('lake/up'));
        symlink('.', $this->path('lake/a/self'));

        self::assertSame([1, 2], $this->ids($format, 'lake'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_each_run_lists_anew(Format $format): void
    {
        $this->plant($format, 'a.ext');
        $frame = $this->read($format, '*.ext');
        self::assertSame(1, $frame->count());

        $this->plant($format, 'b.ext');
        self::assertSame(2, $frame->count());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_batches_offsets_and_limits_span_files(Format $format): void
    {
        $this->plant($format, 'a.ext', 'b.ext', 'c.ext', 'd.ext', 'e.ext');
        $source = $format->from($this->path())->withBatchSize(2);
        $batches = static fn(Criteria $criteria): array => array_map(
            static fn(Rows $rows): array => $rows->reduceToArray('id'),
            iterator_to_array($source->extract(self::backend(), $criteria), false),
        );

        self::assertSame([[1, 2], [3, 4], [5]], $batches(new Criteria()));
        self::assertSame([[2, 3], [4]], $batches(new Criteria(limit: 3, offset: 1)));
        self::assertSame(
            [3, 4],
            self::flow()
                ->read($source)
                ->offset(2)
                ->limit(2)
                ->fetch()
                ->reduceToArray('id'),
        );
        self::assertFails(InvalidArgumentException::class, 'at least 1', static fn() => $source->withBatchSize(0));

        $stopped = $source->extract(self::backend(), new Criteria());
        $stopped->send(Signal::STOP);
        self::assertFalse($stopped->valid());
    }
}
