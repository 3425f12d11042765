<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\Tests\Support\ImportGraph;

/** Which module of a crate uses which. A module is named by its path, such as `crate::values::batch`. */
final class RustImports
{
    /** @var array<string, list<string>> the paths that each module mentions, from the crate's root */
    private array $paths = [];

    /** @var array<string, string> what each imported name, such as `crate::values::Batch`, stands for */
    private array $aliases = [];

    /** @param array<string, string> $sources by module */
    public function __construct(array $sources)
    {
        foreach ($sources as $module => $source) {
            // Left out: tests, comments, and what an inline module takes from its own file.
            $code = (string) preg_replace(
                ['~^#\[cfg\(test\)\]\nmod \w+ \{.*~ms', '~^\s*//.*~m', '~^ +use super::[^;]*;~m'],
                '',
                $source,
            );

            // Innermost first: `a::{b, c}` becomes `a::b a::c`.
            do {
                $code = (string) preg_replace_callback(
                    '/([\w:]+::)\{([\w:,*\s]*)\}/',
                    static fn(array $group): string => (string) preg_replace('/[\w:]+/', "{$group[1]}$0", $group[2]),
                    $code,
                    count: $groups,
                );
            } while ($groups > 0);

            preg_match_all('/(?<![\w:])(?!pub\()\w+(?:::\w+)+/', $code, $mentions);
            preg_match_all('/^(?:pub(?:\(\w+\))? )?use ([^;]+);/m', $code, $imports);
            preg_match_all('/\w+(?:::\w+)+/', implode(' ', $imports[1]), $imported);
            $this->paths[$module] = array_map(static fn(string $path) => self::absolute($module, $path), $mentions[0]);

            foreach ($imported[0] as $path) {
                $this->aliases[$module . strrchr($path, ':')] = self::absolute($module, $path);
            }
        }
    }

    /** `x::mod` is the folder's own file. */
    public function graph(): ImportGraph
    {
        $graph = new ImportGraph('::');

        foreach ($this->paths as $module => $paths) {
            foreach ($paths as $path) {
                $graph->add("{$module}::mod", "{$this->definer($path)}::mod");
            }
        }

        return $graph;
    }

    /** A name of another crate ends up inside the module that mentions it, where it does no harm. */
    private static function absolute(string $module, string $path): string
    {
        $path = str_starts_with($path, 'crate::') ? $path : str_replace('::self', '', "{$module}::{$path}");

        do {
            $path = (string) preg_replace('/::\w+::super\b/', '', $path, 1, $steps);
        } while ($steps > 0);

        return $path;
    }

    /** The module that defines what a path names, through any re-exports. */
    private function definer(string $path): string
    {
        $names = explode('::', $path);
        $module = array_shift($names);

        foreach ($names as $position => $name) {
            if (!isset($this->paths["{$module}::{$name}"])) {
                $target = $this->aliases["{$module}:{$name}"] ?? null;

                return (
                    $target === null || str_starts_with($target, "{$module}::{$name}")
                        ? $module
                        : $this->definer(implode('::', [$target, ...array_slice($names, $position + 1)]))
                );
            }

            $module .= "::{$name}";
        }

        return $module;
    }
}
