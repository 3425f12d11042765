<?php

declare(strict_types=1);

namespace Flow\Tests\Docs;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Excel\DSL\from_excel;

final class ExamplesTest extends DocsTestCase
{
    public function test_an_export_becomes_a_dataset_that_the_report_reads(): void
    {
        $this->loadExtension();

        self::assertSame("Wrote 8 orders.\n", $this->example('csv-to-parquet', 'orders.csv', 'dataset'));
        self::assertSame("Wrote 8 orders.\n", $this->example('csv-to-parquet', 'orders.csv', 'dataset'));
        self::assertCount(3, glob($this->path('dataset/month=*/*')));
        self::assertSame(<<<'TABLE'
            +---------+---------+---------+---------------+---------+
            |   month | country |  orders |       revenue |    rank |
            |  string |  string | integer | decimal(38,2) | integer |
            +---------+---------+---------+---------------+---------+
            | 2024-02 |      FR |       1 |        210.25 |       1 |
            | 2024-02 |      PL |       1 |         64.90 |       2 |
            | 2024-02 |      DE |       1 |         15.75 |       3 |
            | 2024-03 |      PL |       1 |        150.00 |       1 |
            +---------+---------+---------+---------------+---------+
            4 rows
            TABLE, rtrim($this->example('report', 'dataset', '2024-02')));
    }

    public function test_the_database_load_lists_its_rejects_and_can_be_repeated(): void
    {
        $this->connect('pdo_sqlite');

        self::assertSame("Loaded 4 payments.\nSome records were rejected: see rejects.csv.\n", $this->example(
            'load-database',
            'payments.csv',
            'db.sqlite',
            'rejects.csv',
        ));
        self::assertSame([3, 5], array_column(self::read(from_csv($this->path('rejects.csv'))), 'line'));

        $this->file('fixed.csv', "id,order_id,amount,paid_on\n1,1,120.50,2024-01-05\n2,2,35.00,2024-01-17\n");

        self::assertSame("Loaded 2 payments.\n", $this->example(
            'load-database',
            'fixed.csv',
            'db.sqlite',
            'rejects.csv',
        ));
        self::assertSame(self::ids(1, 2, 3, 5, 6), $this->committed('SELECT id FROM payments ORDER BY id'));
    }

    public function test_three_suppliers_lists_are_imported_and_their_rejects_explained(): void
    {
        $this->loadExtension();
        $this->connect('pdo_sqlite');
        $import = fn(): string => $this->example('import-suppliers', '.', 'db.sqlite', 'rejects.xlsx');

        self::assertSame("Imported 6 products, and rejected 6: see rejects.xlsx.\n", $import());
        self::assertSame(
            [
                'supplier-north.xlsx 7: in sheet "Prices", column "Net price" holds "call us"',
                'supplier-south.csv 7: column "Preis" holds "auf Anfrage"',
                'supplier-north.xlsx 8: the SKU is missing',
                'supplier-south.csv 6: the price is not positive',
                'supplier-west.xml 4: the SKU is listed twice',
                'supplier-west.xml 5: the SKU is listed twice',
            ],
            array_map(
                static fn(array $row): string => (
                    basename($row['uri']) . " {$row['line']}: " . explode(', which', $row['reason'])[0]
                ),
                self::read(from_excel($this->path('rejects.xlsx'))),
            ),
        );

        $this->file('supplier-south.csv', "Artikel;Bezeichnung;Preis;Bestand\nS-11;Feile;9,40;5\nS-13;Hobel;31,00;2\n");

        self::assertSame("Imported 6 products, and rejected 4: see rejects.xlsx.\n", $import());

        $products = [
            ['north', '007',  'Hex bolt',   '0.35',    1200],
            ['north', '1001', 'Hammer',     '19.99',   0],
            ['south', 'S-10', 'Säge, groß', '1249.50', 3],
            ['south', 'S-11', 'Feile',      '9.40',    5],
            ['south', 'S-13', 'Hobel',      '31.00',   2],
            ['west',  'W-1',  'Pen & ink',  '4.50',    120],
            ['west',  'W-3',  'Paper tray', '6.00',    0],
        ];
        $stored = $this->committed('SELECT * FROM products ORDER BY supplier, sku');

        self::assertSame($products, array_map(array_values(...), $stored));
    }

    public function test_the_download_is_the_paid_orders(): void
    {
        self::assertSame(
            "\u{FEFF}id,country,total\n1,DE,120.5\n2,PL,35.0\n4,FR,210.25\n5,PL,64.9\n6,DE,15.75\n8,PL,150.0\n",
            $this->example('download'),
        );
    }

    /** tests/Interop/examples.py gets the same from DuckDB. */
    public function test_the_top_3_of_each_country(): void
    {
        self::assertSame("country,sku,sold\nDE,TEA,10\nDE,JAM,5\nDE,MUG,2\nFR,MUG,4\nFR,TEA,-1\nPL,JAM,12\nPL,TIN,3\nPL,POT,2\n", $this->example(
            'top-3-per-group',
            'invoice-lines.csv',
        ));
    }

    /** tests/Interop/examples.py gets the same from DuckDB. */
    public function test_sessions_end_at_a_pause_and_the_funnel_counts_steps_in_order(): void
    {
        self::assertSame("day,sessions,viewed,carted,purchased\n2024-03-01,5,4,3,1\n2024-03-02,2,2,1,1\n", $this->example(
            'sessions-and-funnel',
            'visits.csv',
        ));
    }

    /** tests/Interop/examples.py gets the same from Python's Decimal. */
    public function test_invoices_are_exact_to_the_cent(): void
    {
        self::assertSame(<<<'CSV'
            invoice,net,vat,gross
            2024-001,46.71,6.12,52.83
            2024-002,60.16,7.99,68.15
            2024-003,40.43,4.19,44.62
            2024-004,73.39,16.25,89.64
            2024-005,44.11,9.33,53.44
            CSV, rtrim($this->example('invoices', 'invoice-lines.csv')));
    }

    /** tests/Interop/examples.py gets the same from DuckDB. */
    public function test_revenue_goes_by_the_price_of_the_day(): void
    {
        self::assertSame(<<<'CSV'
            month,sku,revenue,unpriced
            2024-01,mug,,1
            2024-01,tea,22.50,0
            2024-02,mug,36.00,0
            2024-02,tea,4.90,0
            2024-03,mug,17.00,0
            2024-03,tea,52.00,0
            CSV, rtrim($this->example('revenue-at-price', 'sales.csv', 'prices.csv')));
    }

    private function example(string $name, string ...$arguments): string
    {
        return $this->php([self::ROOT . "/examples/{$name}.php", ...$arguments]);
    }
}
