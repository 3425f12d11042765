<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Flow\Filesystem\Exception\InvalidArgumentException as InvalidPathArgument;
use Flow\Tests\Support\FlowTestCase;

use function Flow\Filesystem\DSL\path;

final class PathTest extends FlowTestCase
{
    public function test_local_path_is_absolute_and_tidy(): void
    {
        self::assertSame('file:///data/orders.csv', path('file:///data//old/.././orders.csv')->uri());
        self::assertSame(getcwd() . '/orders.csv', path('orders.csv')->path());
    }

    public function test_parent_of_a_link_is_the_parent_of_its_target(): void
    {
        $this->file('deep/inner/a', '');
        $this->file('deep/b', 'found');
        symlink($this->path('deep/inner'), $this->path('link'));

        self::assertSame('found', file_get_contents(path($this->path('link/../b'))->path()));
    }

    public function test_url_of_a_stream_wrapper_is_kept(): void
    {
        $path = path('s3://bucket//orders.2024.csv');

        self::assertSame(['s3://bucket//orders.2024.csv', 's3', 'orders.2024', 'csv', false], [
            $path->uri(),
            $path->protocol(),
            $path->filename(),
            $path->extension(),
            $path->isLocal(),
        ]);
    }

    public function test_text_that_is_no_path_is_refused(): void
    {
        self::assertFails(InvalidPathArgument::class, 'empty', static fn() => path(''));
        self::assertFails(InvalidPathArgument::class, 'null byte', static fn() => path("a\0.csv"));
    }
}
