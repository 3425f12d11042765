<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\ETL\IO\Partition\PartitionPath;
use Flow\Filesystem\Filesystem;

/**
 * What a destination holds before a commit. Each directory is listed once, however many partitions share it.
 *
 * @internal
 */
final class Survey
{
    /** @var array<string, list<string>> names in byte order, by directory */
    private array $names = [];

    public function __construct(
        private readonly Filesystem $filesystem,
    ) {}

    /** The path that shows that the partition exists, if it does. */
    public function existing(Target $target): ?string
    {
        if ($target->ownsDirectory) {
            return $this->filesystem->exists($target->directory) ? $target->directory : null;
        }

        $own = $this->own($target);

        return $own === [] ? null : "{$target->directory}/{$own[0]}";
    }

    /** @return list<string> the paths of the files that an overwrite of this partition does away with */
    public function replaceable(Target $target, bool $keepOtherFiles): array
    {
        $names = $this->own($target);

        if ($target->ownsDirectory && !$keepOtherFiles) {
            $others = array_diff($this->names($target->directory), $names);
            $names = [
                ...$names,
                ...array_filter($others, static fn(string $name): bool => !PartitionPath::isHidden($name)),
            ];
        }

        return array_values(array_filter(
            array_map(static fn(string $name): string => "{$target->directory}/{$name}", $names),
            fn(string $path): bool => !$this->filesystem->isDirectory($path),
        ));
    }

    /** @return list<string> */
    private function names(string $directory): array
    {
        if (!array_key_exists($directory, $this->names)) {
            $names = $this->filesystem->names($directory);
            sort($names, SORT_STRING);
            $this->names[$directory] = $names;
        }

        return $this->names[$directory];
    }

    /** @return list<string> */
    private function own(Target $target): array
    {
        $names = $this->names($target->directory);
        $prefix = $target->prefix();

        // Thousands of partitions can share a directory, so each finds its stretch of the names by bisection.
        for ($start = 0, $end = count($names); $start < $end;) {
            $middle = ($start + $end) >> 1;
            [$start, $end] = strcmp($names[$middle], $prefix) < 0 ? [$middle + 1, $end] : [$start, $middle];
        }

        while ($end < count($names) && str_starts_with($names[$end], $prefix)) {
            $end++;
        }

        return $start === $end ? [] : $target->ownAmong(array_slice($names, $start, $end - $start));
    }
}
