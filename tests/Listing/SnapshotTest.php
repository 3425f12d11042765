<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Formats;
use Flow\Tests\Support\WatchedFilesystem;

use function Flow\ETL\DSL\append;

final class SnapshotTest extends DatasetTestCase
{
    public function test_directory_at_rest_is_listed_once_and_a_commit_in_one_is_still_seen(): void
    {
        $format = Formats::all()['csv'];
        $this->plant($format, 'k=a/f.ext', 'k=b/f.ext');

        // A directory's time says nothing until it is older than the clock's step.
        sleep(3);
        $quiet = new WatchedFilesystem();
        self::assertSame(2, self::flow()->read($format->from($this->path(), $quiet))->count());
        self::assertSame(array_unique($quiet->pathsOf('names')), $quiet->pathsOf('names'));

        $listed = 0;
        $busy = new WatchedFilesystem(function (string $method, string $path) use ($format, &$listed): void {
            if ($method === 'names' && str_contains(basename($path), 'k=') && ++$listed === 2) {
                self::write([['id' => 3]], $format->to($this->path('k=a/f.ext'))->saveMode(append()));
                self::write([['id' => 4]], $format->to($this->path('k=b/f.ext'))->saveMode(append()));
            }
        });

        self::assertSame(
            [1, 3, 2, 4],
            self::flow()->read($format->from($this->path(), $busy))->fetch()->reduceToArray('id'),
        );
    }
}
