<?php

declare(strict_types=1);

namespace Flow\Tests\Docs;

final class PagesTest extends DocsTestCase
{
    public function test_the_index_lists_every_page(): void
    {
        $index = array_map(static fn(array $link): string => $link[0], self::links(self::ROOT . '/docs/README.md'));
        $pages = array_map(basename(...), glob(self::ROOT . '/docs/*.md'));

        self::assertSame(['README.md'], array_values(array_diff($pages, $index)));
    }

    public function test_every_link_leads_somewhere(): void
    {
        $broken = [];

        foreach ([...glob(self::ROOT . '/*.md'), ...glob(self::ROOT . '/docs/*.md')] as $page) {
            foreach (self::links($page) as [$file, $anchor]) {
                $target = $file === '' ? $page : dirname($page) . "/{$file}";

                if (!file_exists($target) || $anchor !== '' && !in_array($anchor, self::anchors($target), true)) {
                    $broken[] = basename($page) . ": {$file}#{$anchor}";
                }
            }
        }

        self::assertSame([], $broken);
    }

    public function test_every_verb_in_the_table_for_sql_users_runs(): void
    {
        $verbs = [];
        preg_match_all('/ \| `(->.*)` \|$/m', file_get_contents(self::ROOT . '/docs/from-sql.md'), $verbs);
        $script = <<<'PHP'
            <?php
            namespace Flow\ETL\DSL;
            use function Flow\ETL\Adapter\CSV\{from_csv, to_csv};
            require 'vendor/autoload.php';
            $orders = $other = data_frame()->read(from_csv('orders.csv'));
            function ran($result) { echo is_iterable($result) && iterator_count($result) === 0 ? '0' : '.'; }
            PHP;

        foreach ($verbs[1] as $verb) {
            $script .= "\nran(\$orders{$verb});";
        }

        self::assertGreaterThan(20, count($verbs[1]));
        self::assertSame(str_repeat('.', count($verbs[1])), $this->php([$this->file('verbs.php', $script)]));
    }

    /** @return list<array{string, string}> the file and the anchor of each link within the repository */
    private static function links(string $page): array
    {
        $links = [];
        preg_match_all('/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/', file_get_contents($page), $links);

        return array_map(null, $links[1], $links[2]);
    }

    /** As GitHub makes them of headings. */
    private static function anchors(string $page): array
    {
        $headings = [];
        preg_match_all('/^#+ (.*)$/m', file_get_contents($page), $headings);

        return preg_replace(['/[^\w -]/', '/ /'], ['', '-'], array_map(strtolower(...), $headings[1]));
    }
}
